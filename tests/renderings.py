from radar.rules.resolution import check_renderings, choose


def resolve(text, units, renderings, floor):
    """The two steps that a submitted item goes through."""
    return choose(check_renderings(text, units, renderings), floor)
