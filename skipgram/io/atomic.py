"""Write files so that they are either whole or as they were before."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import BinaryIO

from skipgram.io.guard import FilePath, Kind, cannot_write, check_output, draft_path

__all__ = ["FilePath", "check_output", "replacing", "write_atomically"]

_HUB = ".keep"  # ends the name of a folder that holds the files themselves for a moment


@contextmanager
def write_atomically(path: FilePath, kind: Kind) -> Iterator[BinaryIO]:
    """Open a draft beside `path`, which takes its place only once the block has finished."""
    check_output(path, kind=kind)
    with replacing([path]) as (draft,):
        yield draft


@contextmanager
def replacing(paths: Sequence[FilePath]) -> Iterator[list[BinaryIO]]:
    """Open a draft for each path. Once the block has finished, all take their places together."""
    drafts: list[BinaryIO] = []
    try:
        _settle(paths)  # in case an earlier run was killed
        with ExitStack() as stack:
            for path in paths:  # rows are small and many, hence the buffer
                drafts.append(stack.enter_context(open(draft_path(path), "xb", buffering=2**18)))
            yield drafts
            for path, draft in zip(paths, drafts):
                draft.flush()
                os.fsync(draft.fileno())
                if os.path.exists(path):
                    os.chmod(draft.name, os.stat(path).st_mode)
        _replace_together([draft.name for draft in drafts], list(map(os.path.realpath, paths)))
    except OSError as error:
        raise cannot_write(" and ".join(map(str, paths)), error) from None
    finally:
        for draft in drafts:
            with suppress(FileNotFoundError):
                os.remove(draft.name)


def _replace_together(drafts: list[str], paths: list[str]) -> None:
    """A rename changes one name, so for a moment the names all lead through one link.

    It points to the old files and then to the new, so any program finds one whole set.
    """
    hub = draft_path(paths[0]).removesuffix(".part") + _HUB
    if len(paths) == 1 or not _make_hub(hub, drafts, paths):
        for draft, path in zip(drafts, paths):
            os.replace(draft, path)
        return
    try:
        for number, path in enumerate(paths):
            os.replace(os.path.join(hub, f"link{number}"), path)
        os.replace(os.path.join(hub, "next"), os.path.join(hub, "now"))
    finally:
        _settle(paths)
        _remove(hub)


def _make_hub(hub: str, drafts: list[str], paths: list[str]) -> bool:
    """A folder of old files, new files and links to them. False on a disk that has no links."""
    try:
        for folder, link in (("old", "now"), ("new", "next")):
            os.makedirs(os.path.join(hub, folder))
            os.symlink(folder, os.path.join(hub, link), target_is_directory=True)
        for number, (draft, path) in enumerate(zip(drafts, paths)):
            if os.path.exists(path):
                os.link(path, os.path.join(hub, "old", str(number)))
            os.link(draft, os.path.join(hub, "new", str(number)))
            way = os.path.relpath(os.path.join(hub, "now", str(number)), os.path.dirname(path))
            os.symlink(way, os.path.join(hub, f"link{number}"))
    except OSError:
        _remove(hub)
        return False
    return True


def _settle(paths: Sequence[FilePath]) -> None:
    """Make a plain file again of each path that leads through a hub."""
    for path in paths:
        if os.path.islink(path) and _HUB + os.sep in os.readlink(path):
            if os.path.exists(path):
                os.replace(os.path.realpath(path), path)
            else:
                os.remove(path)


def _remove(folder: str) -> None:
    from shutil import rmtree  # slow to import, and a query never needs it

    rmtree(folder, ignore_errors=True)
