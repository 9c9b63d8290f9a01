"""What ``panel serve app`` runs for each visitor. app_hooks.py has made the package importable."""

from trajlift_app.commands.serve import serve_visitor

serve_visitor()
