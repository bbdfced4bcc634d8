import threading

import pytest

from vaultkit.viewer.server import Viewer


@pytest.fixture
def serve():
    """Start the viewer on a vault, in this process."""
    started = []

    def start(vault):
        started.append(viewer := Viewer(vault.root))
        threading.Thread(target=viewer.serve_forever, args=[0.01], daemon=True).start()
        return viewer

    yield start
    for viewer in started:
        viewer.shutdown()
        viewer.server_close()
