import pytest

pytest.register_assert_rewrite("tests.pictures.outputs", "tests.pictures.reading")


@pytest.fixture(scope="module", autouse=True)
def application(qapp, tmp_path_factory):
    """Tests share their pictures, so windows open before `own_folder` has hidden the user's settings."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LINVIZ_HOME", str(tmp_path_factory.mktemp("linviz home")))
        yield
