from django.urls import include, path, register_converter
from django.urls.converters import IntConverter

from personal.beliefs import about_views, belief_views, review_views, rule_views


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
    path("", belief_views.belief_page, name="belief"),
    path("approve/", belief_views.approve, name="approve"),
    path("narrow/", belief_views.narrow, name="narrow"),
    path("reject/", belief_views.reject, name="reject"),
    path("revoke/", belief_views.revoke, name="revoke"),
    path("adopt/", belief_views.adopt, name="adopt"),
    path("reword/", rule_views.reword, name="reword"),
    path("block/", belief_views.block, name="block"),
    path("erase/", belief_views.erase, name="erase"),
]

rule = [
    path("", rule_views.rule_page, name="rule"),
    path("retire/", rule_views.retire, name="retire-rule"),
    path("restore/", rule_views.restore, name="restore-rule"),
    path("erase/", rule_views.erase, name="erase-rule"),
]

about_me = [
    path("", about_views.about, name="about"),
    path("plan/", about_views.plan_preview, name="plan-preview"),
    path("tidy/", review_views.tidy_up, name="tidy-up"),
    path("tidy/settle/", review_views.settle_pair, name="settle-pair"),
    path("past/", about_views.past, name="past"),
    path("blocks/", about_views.block_list, name="blocks"),
    path("blocks/<int:pk>/unblock/", about_views.unblock, name="unblock"),
    path("observations/", about_views.observation_list, name="observations"),
    path("observations/full-text/", about_views.observe_full_text, name="observe-full-text"),
    path("observations/<int:pk>/", about_views.observation_page, name="observation"),
    path("observations/<int:pk>/erase/", about_views.erase_observation, name="erase-observation"),
]

urlpatterns = [
    path("review/", review_views.review, name="review"),
    path("review/together/", review_views.together, name="together"),
    path("review/undo/", review_views.undo, name="undo-refusal"),
    path("about/", include(about_me)),
    path("rules/new/", rule_views.new_rule, name="new-rule"),
    path("rules/<rule:number>/", include(rule)),
    path("beliefs/<belief:number>/", include(belief)),
]
