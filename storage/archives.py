"""Archives: unpacked into a folder and nowhere else, up to a limit."""

from storage.errors import StorageError
from storage.locations import Location

MAX_UNPACKED_BYTES = 16 * 2**30


def check_unpacked_size(size: int, archive: Location) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise StorageError(f"{archive} is too large.")
