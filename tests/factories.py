"""People and sources, made through the real services so that every row is properly sealed."""

import factory
from django.utils import timezone

from personal.accounts.sources import add_source
from personal.models import Permission, Person, Source
from radar.accounts.opening import open_account

PASSWORD = "a long enough password"


class PersonFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = Person

    name = factory.Sequence(lambda number: f"person{number}")
    password = PASSWORD
    free_without_calendar = True
    admin = False

    @classmethod
    def _create(cls, model, **fields):
        person = open_account(**fields, now=timezone.now())
        # The first account is always a superuser, which would make tests depend on their fixtures' order.
        person.is_staff = person.is_superuser = fields["admin"]
        person.save()
        return person


class SourceFactory(factory.django.DjangoModelFactory):
    """The source keeps its token as `token`, which a real one never does."""

    class Meta:
        model = Source

    person = factory.SubFactory(PersonFactory)
    name = factory.Sequence(lambda number: f"source{number}")
    kind = "model"

    class Params:
        trusted = factory.Trait(kind="system", permissions=Permission.values)

    @classmethod
    def _create(cls, model, **fields):
        source, token = add_source(**fields, now=timezone.now())
        source.token = token
        return source
