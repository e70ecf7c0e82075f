from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("radar", "0009_channel_look_at")]

    operations = [
        migrations.AddField(model_name="item", name="tags", field=models.JSONField(blank=True, default=list)),
    ]
