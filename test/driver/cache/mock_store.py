"""Run a command with a shared cache on the loopback interface, whose files are in ./store.

Each request is added to ./requests.
"""

import argparse
import http.server
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--like-s3", metavar="TOKEN",
                    help="answer 403 both to another token and for a missing key")
parser.add_argument("--slow-put", type=int, nargs=2, metavar=("BYTES", "SECONDS"),
                    help="delay the reply to the first PUT that is at least this large")
parser.add_argument("command", nargs=argparse.REMAINDER)
args = parser.parse_args()
STORE = Path("store")


class Handler(http.server.BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reply(self, status, body=b""):
        with open("requests", "a") as log:
            print(self.command, self.file().name, status, file=log)
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def file(self):
        return STORE / Path(self.path).name

    def is_refused(self):
        return args.like_s3 and self.headers["Authorization"] != f"Bearer {args.like_s3}"

    def do_GET(self):
        if self.is_refused() or not self.file().exists():
            return self.reply(403 if args.like_s3 else 404)
        self.reply(200, self.file().read_bytes())

    def do_PUT(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.is_refused():
            return self.reply(403)
        if args.slow_put and len(body) >= args.slow_put[0]:
            (_, seconds), args.slow_put = args.slow_put, None
            time.sleep(seconds)
        unfinished = STORE / f".{threading.get_ident()}"
        unfinished.write_bytes(body)
        unfinished.rename(self.file())
        self.reply(200)


STORE.mkdir(exist_ok=True)
server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
threading.Thread(target=server.serve_forever, daemon=True).start()
url = f"http://127.0.0.1:{server.server_port}/cache"
sys.exit(subprocess.call(args.command, env={**os.environ, "OFFLOAD_CLANG_REMOTE": url}))
