"""What ``panel serve app`` runs for each visitor. app_hooks.py has made the package importable."""

from trajlift_app.server import open_session

open_session()
