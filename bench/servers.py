"""Starts servers on the loopback interface, for the tests and the benchmark."""

import socket
import subprocess
import time
from pathlib import Path


def free_ports(count: int) -> list[int]:
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [each.getsockname()[1] for each in sockets]
    for each in sockets:
        each.close()
    return ports


def start(command: list[str], log: Path, port: int) -> subprocess.Popen[bytes]:
    """Returns once the server listens."""
    with log.open("w") as output:
        server = subprocess.Popen(command, stdin=subprocess.DEVNULL,
                                  stdout=output, stderr=output)
    for _ in range(600):
        with socket.socket() as client:
            if client.connect_ex(("127.0.0.1", port)) == 0:
                return server
        if server.poll() is not None:
            break
        time.sleep(0.05)
    server.kill()
    raise RuntimeError(f"{command[0]} did not start:\n{log.read_text()}")


def start_nginx(folder: Path, port: int, tls_port: int,
                more: str = "") -> subprocess.Popen[bytes]:
    """It takes GET and PUT below /cache. `more` goes into its server block."""
    (folder / "files").mkdir(parents=True)
    subprocess.run("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 "
                   "-nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1 "
                   "-keyout key.pem -out certificate.pem".split(),
                   cwd=folder, check=True, capture_output=True)
    temporaries = " ".join(f"{kind}_temp_path temp;" for kind in
                           ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(f"""
        daemon off; master_process off; pid nginx.pid;
        events {{ }}
        http {{
            {temporaries}
            access_log access.log;
            server {{
                listen 127.0.0.1:{port};
                listen 127.0.0.1:{tls_port} ssl;
                ssl_certificate certificate.pem;
                ssl_certificate_key key.pem;
                root files;
                client_max_body_size 512m;
                create_full_put_path on;
                location /cache {{ dav_methods PUT; }}
                {more}
            }}
        }}""")
    return start(["/usr/sbin/nginx", "-p", str(folder.resolve()), "-c", "nginx.conf",
                  "-e", "stderr"], folder / "error.log", port)
