# PyInstaller's recipe, for all three systems. build.py runs it.
import re
import sys
import sysconfig
import tomllib
from importlib.metadata import distribution
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, copy_metadata, qt

HERE = Path(SPECPATH)
ROOT = HERE.parents[1]
sys.path.insert(0, str(ROOT))

from linviz.ui.export.icon import write_icon

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "linviz").rglob("*.py")
    if path.stem != "__main__" or path.parent.name == "tracer"
}
# What the libraries import only if it happens to be installed, or only for features that linviz does not use.
UNUSED = """
    IPython PyQt5 PyQt6 PySide2 OpenGL _pytest cupy h5py hypothesis imageio_ffmpeg matplotlib mypy
    polars pyarrow pytest readline rich setuptools sklearn tkinter torch yaml
    PIL._avif PIL._imagingcms PIL._imagingft PIL._imagingtk PIL._webp
    PySide6.QtDBus PySide6.QtNetwork PySide6.QtTest PySide6.QtUiTools
    numba.cuda numba.np.ufunc.omppool numba.np.ufunc.tbbpool numba.tests
    pyqtgraph.examples pyqtgraph.opengl
    scipy.integrate scipy.interpolate scipy.ndimage scipy.signal scipy.stats
""".split()
UNUSED_QT_PLUGINS = re.compile(
    r"plugins/(egldeviceintegrations|generic|networkinformation|platforminputcontexts/.*virtualkeyboard|tls)"
    r"|q(eglfs|gtk3|icns|jpeg|linuxfb|minimal|pdf|tga|tiff|vkkhrdisplay|vnc|wbmp|webp)"
)


def licences():
    yield str(HERE / "licences"), "licences/Qt"
    for name in ["llvmlite", "narwhals", "python-dateutil", "xarray", *(re.split(r"[^\w.-]", line)[0] for line in PROJECT["dependencies"])]:
        for file in distribution(name).files:
            if ".dist-info" in file.parts[0] and re.search("licen[sc]e|copying|notice", file.name, re.IGNORECASE):
                yield str(file.locate()), str(Path("licences", name, *file.parts[1:-1]))
    for file in (Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), Path(sys.base_prefix, "LICENSE.txt")):
        if file.exists():
            yield str(file), "licences/Python"


def resources():
    for part in (ROOT / "resources").iterdir():
        if part != HERE:
            yield str(part), f"linviz/_resources/{part.name if part.is_dir() else ''}"
    for name in ("LIBRARIES.md", "mime.xml"):
        yield str(HERE / name), "linviz/_resources/packaging"


def _is_read_as_a_file(path):
    """The user's own Python runs the tracer. And unless a compiled loop is a real file, numba keys its cache on the
    working folder, and compiles again in each."""
    return "tracer" in path.parts[-2] or "CompiledLoop(" in path.read_text("utf-8")


def without_unused_plugins(add_dependencies):
    """Dropped before their own libraries are traced, or the GTK theme would bring all of GTK."""

    def add(hook_file):
        imports, binaries, data = add_dependencies(hook_file)
        kept = [entry for entry in binaries if not UNUSED_QT_PLUGINS.search(Path(entry[0]).as_posix())]
        return imports, kept, [entry for entry in data if not entry[0].endswith(".qm")]

    return add


qt.add_qt6_dependencies = without_unused_plugins(qt.add_qt6_dependencies)

analysis = Analysis(
    [str(HERE / "launch.py")],
    pathex=[str(ROOT)],
    # Commands are imported by name, and so are the others: by pyqtgraph, and by numba's C code.
    hiddenimports=[*MODULES, "PySide6.QtOpenGL", "PySide6.QtOpenGLWidgets", "numba._devicearray"],
    datas=[*resources(), *licences(), *collect_data_files("latex2mathml"), *copy_metadata("xarray")],
    excludes=UNUSED,
    module_collection_mode={name: "py" for name, path in MODULES.items() if _is_read_as_a_file(path)},
)

icon = None
if suffix := {"win32": ".ico", "darwin": ".icns"}.get(sys.platform):
    icon = str(Path(workpath, f"linviz{suffix}"))
    write_icon(Path(icon))

program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="linviz", console=False, icon=icon)
folder = COLLECT(program, analysis.binaries, analysis.datas, name="linviz")
if sys.platform == "darwin":
    demo = "org.linviz.demo"
    BUNDLE(
        folder,
        name="linviz.app",
        icon=icon,
        bundle_identifier="org.linviz.linviz",
        version=PROJECT["version"],
        info_plist={
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {"LSItemContentTypes": [demo], "CFBundleTypeRole": "Editor", "LSHandlerRank": "Owner"},
                {"LSItemContentTypes": ["public.data"], "CFBundleTypeRole": "Viewer", "LSHandlerRank": "None"},
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": demo,
                    "UTTypeDescription": "linviz demo or lesson",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["linviz"]},
                }
            ],
        },
    )
