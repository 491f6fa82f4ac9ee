"""A Windows job object: processes that are killed when its last handle closes."""

import ctypes
import sys

assert sys.platform == "win32"

_kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
_SET_QUOTA_AND_TERMINATE, _KILL_ON_CLOSE = 0x0101, 0x2000
_ACCOUNTING, _EXTENDED_LIMITS = 1, 9
_TICKS_PER_SECOND = 1e7


class JobObject:
    """Structures are written as 64-bit words: our libraries need 64-bit Windows anyway."""

    def __init__(self, pid: int) -> None:
        self._handle = _kernel32.CreateJobObjectW(None, None)
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, which starts with two time limits and the flags.
        limits = (ctypes.c_int64 * 18)(0, 0, _KILL_ON_CLOSE)
        process = _kernel32.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid)
        size = ctypes.sizeof(limits)
        if not (
            _kernel32.SetInformationJobObject(self._handle, _EXTENDED_LIMITS, limits, size)
            and _kernel32.AssignProcessToJobObject(self._handle, process)
        ):
            raise ctypes.WinError(ctypes.get_last_error())
        _kernel32.CloseHandle(process)

    def cpu_seconds(self) -> float:
        """Of every process that has been in the job."""
        totals = (ctypes.c_int64 * 6)()  # JOBOBJECT_BASIC_ACCOUNTING_INFORMATION
        size = ctypes.sizeof(totals)
        _kernel32.QueryInformationJobObject(self._handle, _ACCOUNTING, totals, size, None)
        user_ticks, kernel_ticks = totals[0], totals[1]
        return float(user_ticks + kernel_ticks) / _TICKS_PER_SECOND

    def close(self) -> None:
        _kernel32.CloseHandle(self._handle)
