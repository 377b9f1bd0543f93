"""A lit format that runs a test's RUN lines as one bash script under errexit.

lit's own format chains the lines with &&, which turns errexit off, so that a
failure inside a loop or a function would go unseen.
"""

import re
import shutil
import subprocess
from pathlib import Path

import lit.formats
import lit.Test
import real_hip
from lit import TestRunner

SECONDS = 240


class StrictShellTest(lit.formats.FileBasedTest):
    def execute(self, test, lit_config):
        lines = TestRunner.parseIntegratedTestScript(test)
        if isinstance(lines, lit.Test.Result):
            return lines
        parent, base = TestRunner.getTempPaths(test)
        lines = TestRunner.applySubstitutions(
            lines,
            TestRunner.getDefaultSubstitutions(test, parent, base),
            {name: True for name in test.config.available_features},
        )
        script = [re.sub(r"^%dbg\(.*?\)", "", line) for line in lines]
        if any(" && " in line for line in script):
            return lit.Test.Result(
                lit.Test.UNRESOLVED, "&& hides a failure from errexit; use ;")

        # Every test starts in an empty folder, with its parts split out.
        folder = Path(base + ".tmp")
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        source = test.getSourcePath()
        if "\n#--- " in Path(source).read_text(encoding="utf-8"):
            script.insert(0, 'split-file "$0" "$PWD"; cd "$PWD"')

        # And with an empty cache of its own.
        cache = base + ".cache"
        shutil.rmtree(cache, ignore_errors=True)
        environment = {**test.config.environment, "OFFLOAD_CLANG_CACHE_DIR": cache,
                       "OFFLOAD_CLANG_PREAMBLE_IDLE": "60"}

        # A sanitizer's report fails the test, even from a command that is meant to
        # fail, or from a shortcut that then takes the plain path.
        reports = Path(base + ".reports")
        shutil.rmtree(reports, ignore_errors=True)
        reports.mkdir()
        for name in ["ASAN_OPTIONS", "UBSAN_OPTIONS"]:
            environment[name] += f':log_path="{reports}/report"'

        seconds = SECONDS * (4 if test.config.sanitized else 1)
        log = Path(base + ".log")
        with log.open("w") as output:
            status = subprocess.call(
                ["timeout", str(seconds), "bash", "-eux", "-o", "pipefail",
                 "-O", "inherit_errexit", "-c", "\n".join(script), source],
                cwd=folder, env=environment,
                stdin=subprocess.DEVNULL, stdout=output, stderr=output)
            if not status and "hip" in test.config.available_features:
                status = real_hip.start_programs(
                    folder, test.config.build_dir, output)
        # This ends the processes that hold its preambles.
        subprocess.run(["offload-clang", "--offload-cache-clear"], env=environment, check=True)
        found = sorted(reports.iterdir())
        return lit.Test.Result(
            lit.Test.FAIL if status or found else lit.Test.PASS,
            "".join(path.read_text(errors="replace") for path in [log, *found]))
