"""The command that serves baseline_app.py, less its port."""

import sys
from pathlib import Path

BASELINE = [
    *(sys.executable, "-m", "streamlit", "run", str(Path(__file__).with_name("baseline_app.py"))),
    *("--server.address=127.0.0.1", "--server.headless=true", "--logger.hideWelcomeMessage=true"),
    *("--browser.gatherUsageStats=false", "--server.fileWatcherType=none", "--server.port"),
]
