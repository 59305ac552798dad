"""Builds the wheel, with the library in it. It needs only Go and a C compiler, so pip fetches nothing to build with."""

import base64
import hashlib
import platform
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

VERSION = "0.1.0"
METADATA = f"""\
Metadata-Version: 2.1
Name: weald
Version: {VERSION}
Summary: Simulates plants one by one, and measures competition and light in mapped stands
Requires-Python: >=3.10
Requires-Dist: numpy>=1.21
Provides-Extra: pandas
Requires-Dist: pandas>=1.3; extra == "pandas"
"""

PACKAGE = Path(__file__).resolve().parent / "weald"
CHECKOUT = PACKAGE.parents[2]


def _platform_tag() -> str:
    """The library suits any Python, but needs a C library as new as this machine's."""
    libc, version = platform.libc_ver()
    if sys.platform == "darwin":
        return f"macosx_{platform.mac_ver()[0].split('.')[0]}_0_{platform.machine()}"
    if libc == "glibc":
        return f"manylinux_{'_'.join(version.split('.')[:2])}_{platform.machine()}"
    return f"{sys.platform}_{platform.machine()}"


def _library() -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([CHECKOUT / "libweald/build", f"{folder}/libweald.so"], check=True)
        return Path(folder, "libweald.so").read_bytes()


def _record(name: str, contents: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(contents).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(contents)}\n"


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None) -> str:
    """Writes the wheel and returns its name, as PEP 517 asks."""
    if not (CHECKOUT / "go.mod").exists():
        raise SystemExit("The package is built from a whole checkout of Weald, by pip 21.3 or later.")
    tag, info = f"py3-none-{_platform_tag()}", f"weald-{VERSION}.dist-info"
    files = {f"weald/{path.name}": path.read_bytes() for path in sorted([*PACKAGE.glob("*.py"), PACKAGE / "py.typed"])}
    files |= {
        "weald/libweald.so": _library(),
        f"{info}/LICENSE": (CHECKOUT / "LICENSE").read_bytes(),
        f"{info}/THIRD-PARTY-LICENCES.txt": subprocess.check_output([CHECKOUT / ".ci/licences", "./cmd/libweald"]),
        f"{info}/METADATA": METADATA.encode(),
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nGenerator: weald\nRoot-Is-Purelib: false\nTag: {tag}\n".encode(),
    }
    files[f"{info}/RECORD"] = ("".join(_record(*file) for file in files.items()) + f"{info}/RECORD,,\n").encode()
    name = f"weald-{VERSION}-{tag}.whl"
    with zipfile.ZipFile(Path(wheel_directory, name), "w") as wheel:
        for path, contents in files.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = 0o100644 << 16
            wheel.writestr(entry, contents, zipfile.ZIP_DEFLATED)
    return name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """There is none, since the source is the whole checkout."""
    raise SystemExit("The package has no source archive of its own. Build a wheel: pip wheel --no-deps ./bindings/python")
