"""Announces each open gate to a webhook, with a link and no data.

It watches the store from a thread of its own, so no run waits for it or fails with it.
"""

import logging
import threading
import time
from urllib.parse import urlencode

from sqlalchemy import exists, select, update

from planexec.errors import Refused, StorageError
from planexec.settings import Settings
from planexec.store import Store
from planexec.store.access_rows import Announcement
from planexec.store.rows import Gate

WEBHOOK_URL, PUBLIC_URL = "PLANEXEC_WEBHOOK_URL", "PLANEXEC_PUBLIC_URL"
POLL_SECONDS = 1
TIMEOUT_SECONDS = 10
CLAIM_SECONDS = 60
"""After this long, a process that began an announcement is taken to have died over it."""
SHORTEST_WAIT, LONGEST_WAIT = 2, 600
NEWS_SECONDS = 24 * 3600
"""Older gates are left out, so that setting a webhook does not announce a backlog."""

log = logging.getLogger(__name__)


def addresses(settings: Settings) -> tuple[str, str]:
    """The webhook's, empty if there is none, and the one that its links lead to."""
    hook, public = (settings.outside.get(name, "").strip() for name in (WEBHOOK_URL, PUBLIC_URL))
    for name, address in {WEBHOOK_URL: hook, PUBLIC_URL: public}.items():
        if hook and not address.startswith(("http://", "https://")):
            raise Refused(f"The webhook needs {name} to be an address that starts with https://.")
    return hook, public


def watch(settings: Settings, store: Store, stop: threading.Event) -> None:
    """Start announcing, if a webhook is set. Any number of processes may do so at once."""
    hook, public = addresses(settings)
    if not hook:
        return

    def announce() -> None:
        while not stop.wait(POLL_SECONDS):
            try:
                while not stop.is_set() and (gate := _claim(store)):
                    _release(store, gate, _send(hook, public, gate.run, gate.id))
            except StorageError:
                continue
            except Exception:
                log.exception("An announcement stopped on an unexpected error")

    threading.Thread(target=announce, name="webhook", daemon=True).start()


def _claim(store: Store) -> Gate | None:
    """A gate is marked before it is sent, so that no other process sends it meanwhile."""
    now = time.time()
    not_due = Announcement.retry_at.is_(None) | (Announcement.retry_at > now)
    told = exists().where(Announcement.run == Gate.run, Announcement.gate == Gate.id, not_due)
    news = Gate.state == "open", Gate.at > now - NEWS_SECONDS, ~told
    oldest = select(Gate).where(*news).order_by(Gate.at).limit(1)
    with store.reading() as session:
        if not session.scalar(oldest):
            return None
    with store.writing() as session:
        if gate := session.scalar(oldest):
            session.merge(Announcement(run=gate.run, gate=gate.id, retry_at=now + CLAIM_SECONDS))
        return gate


def _release(store: Store, gate: Gate, taken: bool) -> None:
    """After a failure it waits as long as the gate has been open, so the waits double."""
    now = time.time()
    retry_at = None if taken else now + min(max(now - gate.at, SHORTEST_WAIT), LONGEST_WAIT)
    with store.writing() as session:
        claimed = update(Announcement).filter_by(run=gate.run, gate=gate.id)
        session.execute(claimed.values(retry_at=retry_at))


def _send(hook: str, public: str, run_id: str, gate_id: str) -> bool:
    import httpx2

    link = f"{public.rstrip('/')}/run?{urlencode({'id': run_id, 'gate': gate_id})}"
    body = {"text": f"A planexec run is waiting for a person: {link}", "link": link}
    # The hook's address is a secret, and errors quote it.
    try:
        with httpx2.stream("POST", hook, json=body, timeout=TIMEOUT_SECONDS) as response:
            problem = "" if response.is_success else f"status {response.status_code}"
    except Exception as error:
        problem = type(error).__name__
    if problem:
        log.warning("The webhook did not take an announcement (%s)", problem, extra={"run": run_id})
    return not problem
