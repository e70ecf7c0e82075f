"""Turn a channel's URL into an Apprise service, if its owner may use it. Only the courier imports this."""

from typing import Any

from apprise import Apprise, AppriseAsset, NotifyBase
from apprise.plugins import N_MGR, url_to_dict
from apprise.utils.parse import parse_urls

from personal.rules.refusal import NotAllowed, Refusal
from radar.integrations.addresses import check_host

# What anyone may use, by Apprise's module name: each does no more than talk HTTP or SMTP to a server.
OPEN_SERVICES = frozenset(
    {
        *("bark", "chanify", "gotify", "join", "ntfy", "prowl", "pushbullet", "pushdeer", "pushover"),
        *("pushsafer", "pushy", "serverchan", "simplepush", "techuluspush", "wxpusher"),
        *("dingtalk", "discord", "feishu", "google_chat", "groupme", "lark", "line", "matrix"),
        *("mattermost", "nextcloud", "nextcloudtalk", "rocketchat", "signal_api", "slack", "telegram"),
        *("threema", "webexteams", "wecombot", "whatsapp", "workflows", "zulip"),
        *("brevo", "email", "mailgun", "postmark", "resend", "sendgrid", "smtp2go", "sparkpost"),
        *("clicksend", "messagebird", "plivo", "sinch", "twilio", "vonage"),
        *("custom_form", "custom_json", "custom_xml", "home_assistant", "ifttt", "opsgenie", "pagerduty"),
    }
)
# None of these names a file or something to download, as template=, pgpprv= and attach= do.
OPEN_OPTIONS = frozenset(
    {
        *("apikey", "auth", "key", "pass", "password", "secret", "sid", "sig", "token", "user", "webhook"),
        *("bcc", "botname", "cc", "channel", "channels", "from", "group", "name", "reply", "team"),
        *("thread", "to", "topic", "workspace"),
        *("api-version", "cto", "discovery", "id", "method", "mode", "pa", "port", "powerautomate"),
        *("prefix", "redirect", "region", "route", "rto", "smtp", "sp", "sv", "url_prefix", "ver", "verify"),
        *("version", "avatar", "batch", "blocks", "click", "delay", "email", "emojis", "expire", "flags"),
        *("footer", "format", "image", "level", "msgtype", "overflow", "ping", "preview", "priority"),
        *("retry", "silent", "sound", "tags", "timestamp", "tts", "tz", "volume", "xtags"),
    }
)
# Extra headers, payload fields and query parameters of a webhook. A plus may have become a space.
EXTRA_PREFIXES = ("+", " ", ":", "-")
# These would split a message, or read markup into it.
IGNORED_OPTIONS = ("format", "overflow", "emojis", "preview")


def open_channel(url: str, *, allow_private: bool) -> NotifyBase:
    if not url.isprintable() or len(parse_urls(url)) > 1:  # type: ignore[no-untyped-call]
        raise Refusal("INVALID_CHANNEL", "Give one URL, on one line. Add each channel by itself.", "url")
    settings = url_to_dict(url)  # type: ignore[no-untyped-call]
    if not settings:
        raise _not_understood()
    # Before the service is built, because building it may already open a file.
    if not allow_private:
        _check_open_to_all(settings)
    for option in IGNORED_OPTIONS:
        settings.pop(option, None)
    service = Apprise.instantiate(settings, asset=_asset())
    if service is None or getattr(service, "topics", None) == []:
        raise _not_understood()
    if not allow_private and (host := _server(service)):
        check_host(host)
    return service


def kind(service_class: type) -> str:
    return service_class.__module__.removeprefix("apprise.plugins.").partition(".")[0]


def _not_understood() -> Refusal:
    return Refusal(
        "INVALID_CHANNEL",
        "That isn't a complete Apprise URL for a service that this server supports. "
        "One looks like ntfys://ntfy.sh/topic or mailtos://user:password@example.com.",
        "url",
    )


def _check_open_to_all(settings: dict[str, Any]) -> None:
    service_class = N_MGR[settings["schema"]]
    if kind(service_class) not in OPEN_SERVICES:
        raise NotAllowed("STAFF_ONLY", f"Only staff may send to {service_class.service_name}.", "url")
    for option in settings.get("qsd", {}):
        if option not in OPEN_OPTIONS and not option.startswith(EXTRA_PREFIXES):
            # Anything else may be a piece of a password that holds a question mark.
            named = f"the option {option}=" if option in service_class.template_args else "an option"
            raise NotAllowed("STAFF_ONLY", f"The URL has {named} that only staff may use. Remove it.", "url")


def _server(service: Any) -> str | None:
    """The host that the URL names, if any. A hosted service's URL has a token in that place."""
    if kind(type(service)) == "email":
        return str(service.smtp_host or service.host)
    return str(service.host) if service.host and "host" in service.template_tokens else None


def _asset() -> AppriseAsset:
    return AppriseAsset(
        app_id="Tactful",
        app_desc="Tactful",
        # Otherwise the person's phone would load Apprise's icons from a third party.
        image_url_mask="",
        image_url_logo="",
        interpret_emojis=False,
        # A redirect turns a POST into a GET, whose success would hide that nothing was sent.
        http_redirects=False,
    )
