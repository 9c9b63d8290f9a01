"""What ``panel serve app`` runs for each visitor. app_hooks.py has made the package importable."""

import trajlift_app

trajlift_app.explainer()
