"""What a hook does at each moment of a run. An empty reply decides nothing, so the host does as it would."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from config.client.api import MAX_TYPED, Api
from config.client.faults import Fault, warn
from config.client.files import Json
from config.client.hooks import memories, rules, wording
from config.client.hooks.reports import Reporter, label
from config.client.hooks.rules import Part
from config.client.hooks.state import DONE, REQUEST, SETTLED, SUBAGENT, TURN, WITHDRAWN, short_hash
from config.client.hosts.base import Event, Host, Moment, field
from personal.rules.text import storable
from radar.rules.runs import MAX_TASK, Listens

ALLOW, DENY = "Allow", "Deny"
# A host shortens a scheduled prompt when it lists it, so a prompt is known by its start.
COMPARED = 200


class Hook:
    def __init__(self, host: Host, event: Event, part: Part | None = None) -> None:
        self.host, self.event, self.part = host, event, part
        self.run = Reporter(host, event)
        self.state = self.run.state
        self._room = None if part else host.context_limit
        self._faults: list[Fault] = []

    def reply(self) -> Json | None:
        if not self.part or self.part.total == 1:
            return next(iter(self._replies()), None)
        handover = self.state.path(f"parts.{short_hash(repr(self.event.sent))}")
        return rules.take_share(handover, self.part, self._replies)

    def _replies(self) -> list[Json]:
        """One for each hook that has something to carry."""
        replies = []
        with self._noting_faults():
            replies = self._give_rules()
        with self._noting_faults():
            if decided := self._act():
                replies = [decided]
        for fault in self._faults[:1]:
            warn(fault)
        return replies

    @contextmanager
    def _noting_faults(self) -> Iterator[None]:
        try:
            yield
        except Fault as fault:
            self._faults.append(fault)

    def _act(self) -> Json | None:
        match self.event.moment:
            case Moment.START:
                self._start()
            case Moment.SUBAGENT_START if self.host.needs_subagents_counted:
                self.state.add_item(SUBAGENT, self.event.subagent, "")
            case Moment.PROMPT:
                self._prompt()
            case Moment.WRITE:
                return memories.review_write(self.run)
            case Moment.REQUEST:
                questions = self.host.questions(self.event)
                return self._questions(questions) if questions else self._permission()
            case Moment.DIALOG:
                self._dialog()
            case Moment.SETTLED:
                self._settled()
            case Moment.TURN_END:
                return self._turn_end()
            case Moment.FAILURE:
                self._close_requests()
                self.state.keep("reply", "")
                self.run.send([wording.failure(self.run)], state="failed")
            case Moment.INTERRUPT | Moment.SUBAGENT_END | Moment.END:
                self._stopped()
        return None

    def _give_rules(self) -> list[Json]:
        moment, owed = self.event.moment, rules.owes_rules(self.run)
        starts = moment in (Moment.START, Moment.SUBAGENT_START)
        prompted = moment is Moment.PROMPT and not self.event.subagent
        cut_short = rules.got_fewer_than_fit(self.run, self._room)
        if moment not in self.host.takes_context or not (starts or prompted or owed or cut_short):
            return []
        lacks = starts or owed or not self.state.read("plan")
        try:
            if not self.run.may("plan"):
                return [_say(_not_allowed_rules(self.run))] if moment is Moment.START else []
            text = rules.rules_text(self.run, self._room, afresh=lacks or cut_short)
        except Fault as fault:
            self._faults.append(fault)
            if not lacks:
                return [_say(f"couldn't check whether your rules have changed. {fault}")]
            rules.owe_rules(self.run)
            who = "a subagent" if self.event.subagent else "this run"
            said = _say(f"{who} is working without your rules. {fault} It will try again.")
            return [said] if prompted or moment is Moment.START or not owed else []
        parts = rules.in_parts(text, self.part.total) if self.part and self.part.total > 1 else [text]
        replies = [self.host.add_context(self.event, each) for each in parts if each]
        if owed and not self.event.subagent:
            some = "some of your rules have now reached this run. It was told how to get the rest."
            is_short = rules.got_fewer_than_fit(self.run, room=None)
            replies[0] |= _say(some if is_short else "your rules have now reached this run.")
        return replies

    def _start(self) -> None:
        self.state.forget_old_runs()
        # A host also starts again when it compacts, in the middle of a turn.
        if self.host.start_is_a_run and self.event.sent.get("source") != "compact":
            self.run.report(state="started", takes_message=False)

    def _prompt(self) -> None:
        prompt = storable(self.event.text).strip()
        if self.event.subagent or not prompt:
            return
        # A scheduled prompt, or a reply from the inbox that the host is passing on.
        expected = _known_by(prompt) in f"{self.state.read('scheduled')} {self.state.read('reply')}"
        self.state.keep("reply", "")
        self.state.keep("idle", "")
        takes_message = self._turn_listens() is not Listens.NEVER
        if expected or self.run.unattended or not self.host.is_typed(self.event):
            self.run.report(state="working", takes_message=takes_message)
            return
        prompt = storable(self.host.typed_words(self.event)).strip()
        task = label(prompt, MAX_TASK) if self.run.connection.keeps_task else ""
        try:
            self.run.report(state="working", typed=True, task=task, takes_message=takes_message)
        finally:
            self.state.move(self.state.items(REQUEST), WITHDRAWN)
            # A subagent that is stopped with Esc fires nothing, and must not count for good.
            self.state.forget([*self.state.items(TURN), *self.state.items(SUBAGENT)])
            self._keep_as_evidence(prompt)
        # One that is too long is left out whole, since a cut could leave half a sentence.
        if (token := self.run.connection.host_token) and 0 < len(prompt) <= MAX_TYPED:
            observer = Api(self.run.connection._replace(token=token))
            observer.persist(self.run.api.time_left())
            observer.post("typed/", scope=self.run.scope, text=prompt)

    def _keep_as_evidence(self, typed: str) -> None:
        """For a memory that the host may write because of it."""
        connection = self.run.connection
        agreed = connection.keeps_task and connection.host_token and Moment.WRITE in self.host.events.values()
        self.state.keep("prompt", typed if agreed and len(typed) <= MAX_TYPED else "")

    def _permission(self) -> Json | None:
        listens, asked = self.host.request_listens(self.event), wording.permission(self.run)
        if asked is None:
            self.run.send([wording.dialog(self.run, "What it asks is too long to show whole here.")])
            return None
        grant = self.host.grant(self.event)
        grant = grant if grant and wording.fits_a_button(grant.label) else None
        offered = {"choices": [ALLOW, DENY, grant.label], "grant": grant.label} if grant else {}
        if not (outcomes := self.run.send([{**asked, "choices": [ALLOW, DENY], **offered}], listens)):
            return None
        reply, chosen = outcomes[0]["reply"], outcomes[0]["chosen"] is True
        if chosen and (reply == ALLOW or (grant and reply == grant.label)):
            self.state.add_item(DONE, self.event.subagent, self.event.call)
            return self.host.allow(self.event, None if reply == ALLOW else grant)
        reason = "The person denied this." if chosen else f"The person didn't allow this, and said: {reply}"
        return self.host.deny(self.event, reason)

    def _questions(self, questions: list[Json]) -> Json | None:
        items = [wording.question(self.run, questions, each) for each in questions]
        if not (outcomes := self.run.send(items, self.host.request_listens(self.event))):
            return None
        self.state.add_item(DONE, self.event.subagent, self.event.call)
        answers = [each["reply"].split("\n") if each["chosen"] else [each["reply"]] for each in outcomes]
        return self.host.answer(self.event, answers)

    def _dialog(self) -> None:
        reminder = str(self.event.sent.get("notification_type")).endswith("permission_prompt")
        if not (reminder and self.state.items(REQUEST)):
            self.run.send([wording.dialog(self.run, self.event.text)])

    def _settled(self) -> None:
        """One event settles one request, and any dialog that came up without one."""
        subagent, call = self.event.subagent, self.event.call
        if self.host.has_request_ids:
            # Its request's hook may not have started yet.
            self.state.add_item(DONE, subagent, call)
            over = self.state.items(REQUEST, subagent, call)
        elif self.state.forget(self.state.items(DONE, subagent, call)[:1]):
            over = []
        else:
            over = self.state.items(REQUEST, subagent, call)[:1]
        if self.state.move([*over, *self.state.items(REQUEST, subagent, "")], SETTLED):
            self.run.report()

    def _close_requests(self) -> bool:
        """A request that was refused in the terminal has no event of its own."""
        whose = self.event.subagent or ("" if self.host.subagents_outlast_a_turn else None)
        self.state.forget(self.state.items(DONE, whose))
        return self.state.move(self.state.items(REQUEST, whose), WITHDRAWN)

    def _stopped(self) -> None:
        had_requests, known = self._close_requests(), self.state.read("reported")
        if self.event.moment is Moment.END:
            self.state.keep("prompt", "")
            self.state.forget(self.state.items(TURN))
        if self.event.subagent:
            self.state.forget(self.state.items(SUBAGENT, self.event.subagent))
        else:
            self.state.keep("reply", "")
            self.state.keep("idle", "")
        all_idle = self.state.read("idle") and not self.state.items(SUBAGENT)
        if known and (all_idle or not self.event.subagent):
            self.run.report(state="ended" if self.event.moment is Moment.END else "finished")
        elif had_requests:
            self.run.report()

    def _turn_listens(self) -> Listens:
        if self.run.unattended:
            return Listens.WHILE_WAITING if os.environ.get("TACTFUL_HOOK_WAIT") else Listens.NEVER
        return self.host.turn_end_listens

    def _turn_end(self) -> Json | None:
        sent = self.event.sent
        self._close_requests()
        self.state.forget(self.state.items(TURN))
        # One that is counted starts no further turn when it ends, just as a shell doesn't.
        counted = [{"type": "shell"} for _ in self.state.items(SUBAGENT)]
        self.state.keep("idle", "but for subagents" if counted else "")
        background = field(sent, "background_tasks", list) or counted
        scheduled = [_known_by(field(each, "prompt", str)) for each in field(sent, "session_crons", list)]
        self.state.keep("scheduled", " ".join(scheduled))
        self.state.keep("reply", "")
        in_a_row = int(self.state.read("replies") or 0) if sent.get("stop_hook_active") else 0
        self.state.keep("replies", str(in_a_row or ""))
        replies_left = self.host.replies_in_a_row() - in_a_row
        listens = self._turn_listens() if replies_left > 0 else Listens.NEVER
        outcomes = self.run.send(
            [wording.last_message(self.run, background, takes_more=replies_left > 0)],
            # Background work and scheduled prompts stall while a hook waits.
            Listens.NEVER if background or scheduled else listens,
            state="working" if background else "finished",
            takes_message=listens is not Listens.NEVER and (not background or wording.goes_on(background)),
        )
        if not outcomes:
            return None
        instruction = outcomes[0]["reply"]
        self._keep_as_evidence(instruction)
        self.state.keep("idle", "")
        self.state.keep("replies", str(in_a_row + 1))
        self.run.api.persist(2)
        with suppress(Fault):
            if replies_left == 1:
                self.run.report(takes_message=False)
            if not self.host.has_plugin:
                limit = self.host.reply_limit
                room = limit and max(limit - len(instruction), rules.LEAST_ROOM)
                changed = rules.rules_text(self.run, room, afresh=rules.owes_rules(self.run))
                instruction = f"{instruction}\n\n{changed}".rstrip()
        self.state.keep("reply", _known_by(instruction))
        return self.host.go_on(instruction)


def _not_allowed_rules(run: Reporter) -> str:
    why = f"{run.api.source['name']} may not read them. Change that on the Sources page."
    return f"this run is working without your rules, since {why}"


def _known_by(prompt: str) -> str:
    return short_hash(prompt.strip()[:COMPARED])


def _say(message: str) -> Json:
    """Hosts show this to the person, and hide standard error."""
    return {"systemMessage": f"Tactful: {message}"}
