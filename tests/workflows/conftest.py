import pytest

from workflows.ray.session import local_ray


@pytest.fixture(scope="session")
def shared_ray():
    """One local Ray for all tests marked `ray`; workflows find it up and use it."""
    with local_ray(dashboard=True, store_bytes=300 * 2**20) as dashboard:
        yield dashboard


@pytest.fixture(autouse=True)
def _ray_for_marked_tests(request):
    if request.node.get_closest_marker("ray"):
        request.getfixturevalue("shared_ray")
