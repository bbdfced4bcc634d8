"""Everything that vaultkit raises on purpose."""

from collections.abc import Iterable
from dataclasses import dataclass

__all__ = ["GitError", "ModelError", "NoVault", "NotFound", "Problem", "Refused", "UsageError", "VaultkitError"]


@dataclass(frozen=True)
class Problem:
    """One reason for a refusal, and what to do about it."""

    code: str
    message: str
    page: str | None = None
    repair: str | None = None

    def __str__(self) -> str:
        where = f"{self.page}: " if self.page else ""
        return f"{where}{self.message}" + (f" {self.repair}" if self.repair else "")


class VaultkitError(Exception):
    """The base class. `code` is stable; `message` is for people."""

    code = "error"
    exit_code = 1

    def __init__(self, message: str, problems: Iterable[Problem] = ()) -> None:
        super().__init__(message)
        self.message = message
        self.problems = tuple(problems)

    def __str__(self) -> str:
        return "\n".join([self.message, *(f"- {problem}" for problem in self.problems)])


class UsageError(VaultkitError):
    """The call itself is wrong."""

    code = "usage"
    exit_code = 2


class NoVault(UsageError):
    """There is no vault here, or the folder has not been adopted yet."""

    code = "no-vault"


class NotFound(UsageError):
    """A name matches no page, file or finding, or more than one."""

    code = "not-found"


class Refused(VaultkitError):
    """The input or the vault's state rules the operation out. Nothing was written."""

    code = "refused"


class GitError(VaultkitError):
    """Git failed. The message carries what it said."""

    code = "git"


class ModelError(VaultkitError):
    """The model provider failed, or gave no usable answer. Nothing was written."""

    code = "model"
