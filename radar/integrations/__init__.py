"""Each outside system, over one address guard (`addresses`) and one runner (`child_process`)."""
