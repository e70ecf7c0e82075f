from django.dispatch import Signal

# Sent after a commit that may have given a channel something to send. Only this process hears it.
channel_stirred = Signal()
