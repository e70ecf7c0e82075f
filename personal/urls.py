from django.contrib.auth.views import LogoutView
from django.urls import include, path, re_path, register_converter
from django.urls.converters import IntConverter

from personal.views import about, accounts, beliefs, review, rules, sources, tidying


class BeliefId(IntConverter):
    """`inf-007` in a URL, and 7 in a view."""

    prefix = "inf-"
    regex = "inf-[0-9]{1,9}"

    def to_python(self, value: str) -> int:
        return int(value.removeprefix(self.prefix))

    def to_url(self, value: str | int) -> str:
        return f"{self.prefix}{int(value):03}"


class RuleId(BeliefId):
    prefix = "rule-"
    regex = "rule-[0-9]{1,9}"


register_converter(BeliefId, "belief")
register_converter(RuleId, "rule")

belief = [
    path("", beliefs.belief_page, name="belief"),
    path("approve/", beliefs.approve, name="approve"),
    path("narrow/", beliefs.narrow, name="narrow"),
    path("reject/", beliefs.reject, name="reject"),
    path("revoke/", beliefs.revoke, name="revoke"),
    path("adopt/", beliefs.adopt, name="adopt"),
    path("reword/", rules.reword, name="reword"),
    path("block/", beliefs.block, name="block"),
    path("erase/", beliefs.erase, name="erase"),
]

rule = [
    path("", rules.rule_page, name="rule"),
    path("retire/", rules.retire, name="retire-rule"),
    path("erase/", rules.erase, name="erase-rule"),
]

about_me = [
    path("", about.about, name="about"),
    path("plan/", about.plan_preview, name="plan-preview"),
    path("tidy/", tidying.tidy_up, name="tidy-up"),
    path("tidy/settle/", tidying.settle_pair, name="settle-pair"),
    path("past/", about.past, name="past"),
    path("blocks/", about.block_list, name="blocks"),
    path("blocks/<int:pk>/unblock/", about.unblock, name="unblock"),
    path("observations/", about.observation_list, name="observations"),
    path("observations/full-text/", about.observe_full_text, name="observe-full-text"),
    path("observations/<int:pk>/", about.observation_page, name="observation"),
    path("observations/<int:pk>/erase/", about.erase_observation, name="erase-observation"),
    path("import/", about.import_page, name="import"),
]

urlpatterns = [
    path("login/", accounts.SignIn.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("settings/password/", accounts.ChangePassword.as_view(), name="password"),
    path("settings/people/", accounts.people, name="people"),
    path("review/", review.review, name="review"),
    path("review/together/", review.together, name="together"),
    path("review/undo/", review.undo, name="undo-refusal"),
    path("about/", include(about_me)),
    path("rules/new/", rules.new_rule, name="new-rule"),
    path("rules/<rule:number>/", include(rule)),
    path("beliefs/<belief:number>/", include(belief)),
    path("sources/", sources.source_list, name="sources"),
    re_path(r"^sources/new/(?P<kind>model|system)/$", sources.add_source, name="add-source"),
    path("sources/<int:pk>/", sources.source_page, name="source"),
    path("sources/<int:pk>/heard/", sources.heard_from, name="source-heard"),
    path("sources/<int:pk>/connect/", sources.token_page, name="source-token"),
    path("sources/<int:pk>/token/", sources.replace_token, name="replace-token"),
    path("sources/<int:pk>/revoke/", sources.revoke_source, name="revoke-source"),
]
