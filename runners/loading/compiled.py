"""Compiles a C, C++ or Java file with the system's compiler, and starts what comes out."""

import re
import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import mkdtemp

from queenslab._util.text import printable
from queenslab.core.puzzle import Puzzle
from queenslab.runners.loading import online_judges
from queenslab.runners.loading.braced import BracedCode, Method
from queenslab.runners.loading.driver import NoEntry
from queenslab.runners.loading.files_used import C_SUFFIXES, files_used
from queenslab.runners.loading.processes import SEED, Crashed, Launch, Launcher, work_folder
from queenslab.runners.loading.programs import Called
from queenslab.runners.loading.size_constants import Constant, size_constant, with_size

SUFFIXES = ".java", *C_SUFFIXES
_ERROR = re.compile(r"(?m)^(?P<file>.+?):(?P<line>\d+):(?:\d+:)? (?:fatal )?error: (?P<cause>.*)")
_LACKS_A_LIBRARY = re.compile(r"No such file|file not found|package \S+ does not exist")
_SEEDED_BY_THE_CLOCK = re.compile(r"\bsrand\s*\([^;\n]*\btime\s*\([^;\n]*;")


class MissingLibrary(ImportError):
    """The program needs a header, a package or a function that this machine lacks."""

    def __init__(self, message: str, line: int | None) -> None:
        super().__init__(f"{message} (line {line})" if line else message)
        self.message, self.line = message, line


def launchers(path: Path, parameter: str | None) -> list[Launcher]:
    """Its `main`, if that can be given a size; and the one method that takes the size, if any."""
    code = BracedCode(path.read_text("utf-8-sig", "replace"))
    kind = _Java if path.suffix.lower() == ".java" else _C
    if code.has_main and code.reads_a_number and not parameter:
        return [kind(path, code)]
    found: list[Launcher] = []
    constant = size_constant(code.constants(), parameter, path.name) if code.has_main else []
    if constant:
        found.append(kind(path, code, constant=constant))
    methods = code.methods_taking_the_size()
    if len(methods) == 1 and not parameter:
        found.append(kind(path, code, method=methods[0]))
    if found:
        return found
    if methods:
        names = " and ".join(f"{each.owner}.{each.name}" for each in methods)
        raise NoEntry(f"several methods of {path.name} take the size: {names}")
    if code.has_main:
        kind(path, code).launch(Puzzle(1))  # If it does not even compile, that says more.
    raise NoEntry(
        f"{path.name} takes no size: it has no main that reads a number, no constant such as N,"
        " and no method that needs only n"
    )


class _Compiled:
    """The size is read by the program, or set in its `constant`, or passed to its `method`."""

    takes_givens = False

    def __init__(
        self,
        path: Path,
        code: BracedCode,
        constant: Sequence[Constant] = (),
        method: Method | None = None,
    ) -> None:
        self._path = path.resolve()
        self._code = code
        self._constant = constant
        self._method = method
        self._commands: dict[str, list[str]] = {}
        """By source, so that each is compiled once."""

    def called(self, n: int) -> Called:
        if self._method:
            return Called(f"{self._method.owner}().{self._method.name}({n})")
        if not self._constant:
            reads_more = self._code.reads_several_numbers
            return Called(f"{self._path.name} with the input {n}", reads_more=reads_more)
        return self._constant[0].called(self._path.name, n)

    def launch(self, puzzle: Puzzle) -> Launch:
        source = self._code.source
        if not self._constant:
            return Launch([*self._command(source), str(puzzle.n)])
        try:
            return Launch(self._command(with_size(source, self._constant, puzzle.n)))
        except SyntaxError as error:
            self._command(source)  # An error in the file as it stands is the one to name.
            raise NoEntry(f"it compiles only with its own size: {error}") from None

    def exception_in(self, errors: str) -> Crashed | None:
        return None

    def _command(self, source: str) -> list[str]:
        if source not in self._commands:
            self._commands[source] = self._build(source, Path(mkdtemp(dir=work_folder())))
        return self._commands[source]

    def _build(self, source: str, folder: Path) -> list[str]:
        raise NotImplementedError

    def _compile(self, command: Sequence[str | Path], copy: Path) -> None:
        done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL)
        if done.returncode == 0:
            return
        said = (done.stderr + done.stdout).decode(errors="replace")
        error = _ERROR.search(said)
        if error is None:  # The linker's, which has no line.
            cause = re.search(r"(?:undefined reference|multiple definition).*", said)
            words = cause[0] if cause else said.strip()
            raise MissingLibrary(f"{command[0]}: {printable(words, 200)}", None)
        file = Path(error["file"])
        line = None
        where = ""
        if file != copy:
            where = f"{file.name}, line {error['line']}: "
        elif int(error["line"]) <= self._code.source.count("\n") + 1:
            line = int(error["line"])
        elif self._method:  # The error is in the `main` that we added.
            raise NoEntry(f"the method {self._method.name} cannot be called from outside")
        message = f"{command[0]}: {where}{printable(error['cause'], 200)}"
        if _LACKS_A_LIBRARY.search(error["cause"]):
            raise MissingLibrary(message, line)
        raise SyntaxError(message, (str(self._path), line, None, None))


class _C(_Compiled):
    """For C and C++. The source of each header that it includes is compiled with it."""

    def _build(self, source: str, folder: Path) -> list[str]:
        copy, program = folder / self._path.name, folder / "program.exe"
        source = re.sub(r"\bvoid(\s+main\s*\()", r"int\1", source)  # Or its exit code is arbitrary.
        source = _SEEDED_BY_THE_CLOCK.sub(f'srand(atoi(getenv("{SEED}")));', source)
        if self._method:
            source = online_judges.cpp_program(source, self._method)
        copy.write_text(source, "utf-8")
        others = [x for x in files_used(self._path)[1:] if x.suffix.lower() in C_SUFFIXES]
        others = [each for each in others if f'{each.name}"' not in source]  # Or it is included.
        compiler = "cc" if self._path.suffix == ".c" else "c++"
        flags = ["-O2", "-w", "-pthread", "-iquote", str(self._path.parent)]
        if "<omp.h>" in source:
            flags.append("-fopenmp")
        self._compile([compiler, *flags, copy, *others, "-o", program, "-lm"], copy)
        return [str(program)]


class _Java(_Compiled):
    """The file may have any name. Other classes that it uses are found beside it."""

    @property
    def _file_name(self) -> str:
        public = (each.name for each in self._code.classes if each.is_public)
        return f"{next(public, 'Queens')}.java"

    def _build(self, source: str, folder: Path) -> list[str]:
        if self._method:
            source = online_judges.java_program(source, self._method)
            main = online_judges.JAVA_MAIN
        else:
            main = self._code.main_class
        copy = folder / self._file_name
        copy.write_text(source, "utf-8")
        # With these the JVM starts fewer threads, and writes no file of statistics.
        lean = ["-XX:+UseSerialGC", "-XX:-UsePerfData"]
        # The compiler's own JVM is also told to optimize less, so that it starts sooner.
        quick = [f"-J{flag}" for flag in (*lean, "-XX:TieredStopAtLevel=1")]
        # The class path is named, or the current folder would be searched for sources too.
        flags = ["-encoding", "UTF-8", "-nowarn", "-cp", str(folder), "-d", str(folder)]
        self._compile(["javac", *quick, *flags, copy, *files_used(self._path)[1:]], copy)
        encodings = ["-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8"]
        name = f"{self._code.package}.{main}" if self._code.package else main
        return ["java", *lean, *encodings, "-cp", str(folder), name]

    def exception_in(self, errors: str) -> Crashed | None:
        thrown = re.search(r'Exception in thread "[^"]*" (.*)', errors)
        if thrown is None:
            return None
        line = re.search(rf"\({re.escape(self._file_name)}:(\d+)\)", errors)
        return Crashed(thrown[1].strip(), int(line[1]) if line else None)
