from typing import Any

from django.db import migrations

# Stored values depend on this function, so its form is fixed.
from personal.rules.checksums import fingerprint


def count_signs(apps: Any, schema_editor: Any) -> None:
    """Make each fingerprint again from its words. A block whose words are erased keeps the form it has."""
    beliefs, blocks = (
        apps.get_model("personal", "Belief").objects,
        apps.get_model("personal", "Block").objects,
    )
    blocks.filter(belief__proposition="").update(ignores_signs=True)
    rows = beliefs.exclude(proposition="").values_list("pk", "proposition", "person__salt", "fingerprint")
    for pk, words, salt, old in list(rows):
        if (new := fingerprint(words, salt)) != old:
            beliefs.filter(pk=pk).update(fingerprint=new)
            blocks.filter(belief=pk, fingerprint=old).update(fingerprint=new)


class Migration(migrations.Migration):
    dependencies = [("personal", "0002_release_0_2_0")]
    operations = [migrations.RunPython(count_signs, migrations.RunPython.noop)]
