"""What the benchmarks run. Set LAYERPROOF_PROGRAM to time another build."""

import os
import subprocess
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent
PROGRAM = os.environ.get("LAYERPROOF_PROGRAM", str(SOURCE / "build/layerproof"))
CLIENT = os.path.realpath(subprocess.check_output([SOURCE / "scripts/install-client"],
                                                  text=True).strip())
ENVIRONMENT = {"PATH": "/usr/bin:/bin"}
