import pytest

from linviz.export.page import building


@pytest.fixture(autouse=True, scope="package")
def quick_pages(qapp):
    """Few moments between the steps, which are most of what a page costs."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(building, "_MOMENTS_A_SECOND", (2, 2))
        yield
