"""The app as it is installed, away from the checkout."""

import shutil
import socket
import subprocess
import sys
import zipfile

import psutil
import pytest

from tests.driver import NO_WARM_UP, fetch, running
from tests.public_data import ROOT

pytestmark = pytest.mark.slow
NO_TORCH = "import sys; sys.modules['torch'] = None; "


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A folder with the built wheel unpacked in it."""
    folder = tmp_path_factory.mktemp("wheel")
    for name in ("app", "assets", "trajlift_core"):
        shutil.copytree(ROOT / name, folder / "source" / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, folder / "source")
    build = [
        sys.executable,
        "-m",
        "build",
        "--wheel",
        "--no-isolation",
        "--outdir",
        folder,
        folder / "source",
    ]
    subprocess.run(build, check=True, capture_output=True, cwd=folder)
    zipfile.ZipFile(next(folder.glob("*.whl"))).extractall(folder / "site")
    return folder / "site"


def test_the_wheel_carries_every_module_and_asset_under_two_names(site):
    assert {path.name for path in site.iterdir() if "dist-info" not in path.name} == {
        "trajlift_app",
        "trajlift_core",
    }
    for source, target in (
        ("app", "trajlift_app"),
        ("assets", "trajlift_app/assets"),
        ("trajlift_core",) * 2,
    ):
        files = [
            path for path in (ROOT / source).rglob("*") if path.is_file() and "__pycache__" not in path.parts
        ]
        assert [
            path for path in files if not (site / target / path.relative_to(ROOT / source)).exists()
        ] == []


def test_trajlift_serve_runs_from_the_wheel_on_localhost_without_torch(site):
    code = (
        NO_TORCH + f"import trajlift_app.commands as c; assert c.__file__.startswith({str(site)!r}); c.main()"
    )
    with running([sys.executable, "-c", code, "serve", "--port", "{port}"], cwd=site) as server:
        assert 'id="figure-13"' in fetch(server.url) and 'id="figure-1"' in fetch(
            server.url.removesuffix("app")
        )
        assert 'id="figure-23"' in fetch(f"{server.url}?page=vectors")
        listening = [c.laddr.ip for c in psutil.Process(server.pid).net_connections() if c.status == "LISTEN"]
        assert listening and set(listening) <= {"127.0.0.1", "::1"}


def test_a_port_in_use_is_a_clear_error():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        code = NO_WARM_UP + "import sys, trajlift_app.commands as c; sys.exit(c.main())"
        command = [sys.executable, "-c", code, "serve", "--port", str(taken.getsockname()[1])]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 2 and "is in use" in done.stderr and "Traceback" not in done.stderr


def test_the_learners_load_only_when_the_second_page_is_opened():
    code = "import sys; from trajlift_app.server.session import State, warm_up; warm_up(State()); "
    code += "print({'trajlift_core.vectors', 'holoviews', 'torch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
