"""Jobs take turns at their checkpoints, and the one that has worked the least goes first.

Nothing is guessed from a request's size. A new job starts at once, and sinks as it uses up time.
Threads that all ran freely would share the GIL evenly, so each large job would slow a small one.
"""

import math
import threading
from time import monotonic

from kikiwake._web.problems import refusal

TURN_SECONDS = 0.025
# A job that has worked for so long is a long one. Each may hold much memory, so they are few.
LONG_SECONDS = 2.0
MOST_LONG_JOBS = 10
# A long job lets others go first for at most this long, so that it is never starved.
_MOST_DEFERRED_SECONDS = 1.0


class Stopped(BaseException):
    """Unwinds a job. It is no `Exception`, so that nothing takes it for a fault of one row."""

    def __init__(self, reason: Exception) -> None:
        self.reason = reason


def busy() -> Exception:
    return refusal("busy", "The server is busy. Try again in a moment.")


class Turns:
    """What the jobs of one server share. `changed` guards it all."""

    def __init__(self, time_limit: float) -> None:
        self.time_limit = time_limit
        self.changed = threading.Condition()
        self.due: dict[Job, float] = {}  # When each waiting job should go on.
        self.long_jobs: set[Job] = set()
        self.holder: Job | None = None
        # A turn lapses, since its holder may be in compiled code, or wait for a paused job's lock.
        self.lapses = -math.inf


class Job:
    """The work for one request, on any number of threads."""

    def __init__(self, turns: Turns) -> None:
        self._turns = turns
        self._worked, self._resumed = 0.0, monotonic()
        self._reason: Exception | None = None
        self._pausing = threading.Lock()

    def checkpoint(self) -> None:
        if self._reason is None and monotonic() - self._resumed >= TURN_SECONDS:
            # One of the job's threads waits for the turn, and any others wait for that thread.
            with self._pausing, self._turns.changed:
                if (elapsed := monotonic() - self._resumed) >= TURN_SECONDS:
                    self._worked += elapsed
                    self._reason = self._reason or self._over_a_limit()
                    self._wait_for_turn()
                    self._resumed = monotonic()
        if self._reason is not None:
            raise Stopped(self._reason)

    def stop(self, reason: Exception) -> None:
        """The work ends at its next checkpoint. Call this when it has ended by itself, too."""
        with self._turns.changed:
            self._reason = self._reason or reason
            self._turns.long_jobs.discard(self)
            self._give_up_turn()

    def _over_a_limit(self) -> Exception | None:
        turns = self._turns
        if self._worked > turns.time_limit:
            cause = (
                f"The request needs over {turns.time_limit:g} seconds of work, which is the limit. "
                "Split it, or start the server with a higher --time-limit."
            )
            return refusal("too_slow", cause, limit=turns.time_limit)
        if self._worked >= LONG_SECONDS and self not in turns.long_jobs:
            if len(turns.long_jobs) >= MOST_LONG_JOBS:
                return busy()
            turns.long_jobs.add(self)
        return None

    def _give_up_turn(self) -> None:
        if self._turns.holder is self:
            self._turns.holder, self._turns.lapses = None, -math.inf
        self._turns.changed.notify_all()

    def _wait_for_turn(self) -> None:
        turns = self._turns
        turns.due[self] = monotonic() + min(self._worked, _MOST_DEFERRED_SECONDS)
        self._give_up_turn()
        while self._reason is None:
            if min(turns.due, key=turns.due.__getitem__) is not self:
                turns.changed.wait()
            elif (left := turns.lapses - monotonic()) > 0:
                turns.changed.wait(left)
            else:
                turns.holder, turns.lapses = self, monotonic() + 2 * TURN_SECONDS
                break
        del turns.due[self]
        turns.changed.notify_all()
