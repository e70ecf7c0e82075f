"""The real settings, over a data folder that is thrown away. The user's own is never read or made."""

import atexit
import os
import shutil
import tempfile

for _name in [name for name in os.environ if name.startswith("TACTFUL_") or name == "DATABASE_URL"]:
    del os.environ[_name]
os.environ["TACTFUL_DATA_DIR"] = tempfile.mkdtemp(prefix="tactful-demo-")
atexit.register(shutil.rmtree, os.environ["TACTFUL_DATA_DIR"], ignore_errors=True)

from config.settings import *  # noqa: E402, F403

ROOT_URLCONF = "config.demo.entrance"

# Browsers share a host's cookies between its ports, so the usual names would sign the real server out.
SESSION_COOKIE_NAME = "demo_session"
CSRF_COOKIE_NAME = "demo_csrf"
