"""Where there are no namespaces, stops plain Python from doing what the kernel would allow.

Native code gets past this. The file imports nothing of queenslab's, because a copy of it is the
`sitecustomize` of each Python that the confined process starts.
"""

import os
import sys
from collections.abc import Iterable
from importlib.machinery import PathFinder
from typing import Any

_UNSEEN_BY_LANDLOCK = {
    "os.chmod",
    "os.chown",
    "os.utime",
    "os.setxattr",
    "os.removexattr",
    "os.truncate",
}
_FLAGS_THAT_WRITE = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# Each event, and how many of its first arguments are paths.
_CHANGING = {"os.remove": 1, "os.rmdir": 1, "os.mkdir": 1}
_CHANGING |= {"os.rename": 2, "os.link": 2, "os.symlink": 2}
_NETWORK = "socket.connect", "socket.bind", "socket.sendto", "socket.sendmsg"
_LOOKING_UP = "socket.getaddrinfo", "socket.gethostbyname"
_STARTING = "subprocess.Popen", "os.exec", "os.posix_spawn"


class Policy:
    """All paths are real ones. `programs` are the names of those that may be started."""

    def __init__(
        self,
        writable: list[str],
        readable: list[str],
        hidden: list[str],
        programs: list[str],
        has_landlock: bool,
    ) -> None:
        self.writable = writable
        self.readable = readable
        self.hidden = hidden
        self.programs = programs
        self.has_landlock = has_landlock

    def install(self, folder: str) -> None:
        """In this process, and through a new `folder` in each Python that it starts."""
        os.mkdir(folder)
        with open(__file__, "rb") as source, open(f"{folder}/sitecustomize.py", "wb") as copy:
            copy.write(source.read())
            copy.write(f"_customize_site(Policy(**{vars(self)!a}))\n".encode())
        os.environ["PYTHONPATH"] = folder
        sys.addaudithook(self.audit)

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in _UNSEEN_BY_LANDLOCK:
            self._check_writing(arguments[0])
        elif event in ("os.kill", "os.killpg"):
            _check_signal(arguments[0])
        elif event in _NETWORK:
            self._check_address(*arguments)
        elif event in _LOOKING_UP:
            raise PermissionError("a submission may not use the network")
        elif not self.has_landlock:
            self._stand_in_for_landlock(event, arguments)

    def _stand_in_for_landlock(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            path, flags = arguments[0], arguments[2]
            if flags & _FLAGS_THAT_WRITE:
                self._check_writing(path)
            else:
                self._check_reading(path)
        elif event in ("os.listdir", "os.scandir"):
            if not _is_within(_real(arguments[0]), self.hidden):  # Importing lists the folder.
                self._check_reading(arguments[0])
        elif event in _CHANGING:
            for path in arguments[: _CHANGING[event]]:
                self._check_writing(path)
        elif event in _STARTING:
            program, command_line = arguments[:2]  # On Windows there may be only the second.
            self._check_program(program or command_line.split()[0].strip('"'))
        elif event in ("os.system", "os.spawn", "os.startfile"):
            raise PermissionError("on this system a submission may not start other programs")
        elif event == "sqlite3.connect":  # Its SQL can name any file, and no event tells of that.
            raise PermissionError("on this system a submission may not use sqlite3")

    def _check_writing(self, path: Any) -> None:
        is_already_open = isinstance(path, int)
        if not (is_already_open or _is_within(_real(path), self.writable)):
            raise PermissionError(f"a submission has only its own files, not {path!s}")

    def _check_reading(self, path: Any) -> None:
        """The innermost listed folder decides. What may be written may be read too."""
        real = _real(path)
        holders = [each for each in (*self.hidden, *self.readable) if _is_within(real, [each])]
        innermost = max(holders, key=len, default=None)
        if innermost not in self.readable or real.endswith("/environ"):
            self._check_writing(path)

    def _check_address(self, socket: Any, address: Any) -> None:
        """`multiprocessing` talks through sockets that are files in the scratch folder."""
        if isinstance(address, str | bytes):
            self._check_writing(address)
        elif address is not None:
            raise PermissionError("a submission may not use the network")

    def _check_program(self, path: Any) -> None:
        name = os.path.basename(os.fsdecode(path)).lower().removesuffix(".exe")
        is_its_own = os.path.isfile(path) and _is_within(_real(path), self.writable)
        if not (is_its_own or name in self.programs):
            raise PermissionError(f"on this system a submission may not start {name}")


def _check_signal(target: int) -> None:
    """A negative target is a group, named after its first process. -1 is every process."""
    import psutil

    own = psutil.Process()
    family = {0, own.pid, *(each.pid for each in own.children(recursive=True))}
    if abs(target) not in family and abs(target) in psutil.pids():
        raise PermissionError("a submission may signal only its own processes")


def _real(path: Any) -> str:
    """An open file's number, or None, counts as the current folder."""
    if isinstance(path, str | bytes | os.PathLike):
        return os.path.realpath(os.fsdecode(path))
    return os.path.realpath("")


def _is_within(real: str, folders: Iterable[str]) -> bool:
    return any((real + os.sep).startswith(folder + os.sep) for folder in folders)


def _customize_site(policy: Policy) -> None:
    """The copy takes the place of the installation's own `sitecustomize`, so it runs that first."""
    others = [each for each in sys.path if each != os.path.dirname(__file__)]
    if spec := PathFinder.find_spec("sitecustomize", others):
        from importlib.util import module_from_spec

        assert spec.loader
        spec.loader.exec_module(module_from_spec(spec))
    sys.addaudithook(policy.audit)
