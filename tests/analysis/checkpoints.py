"""Making a long run save a checkpoint after every batch. This file is quick to import."""

import os
from itertools import count
from types import SimpleNamespace

from hopgraph.analysis import batches


def hurry_the_clock(set_attribute=setattr):
    set_attribute(batches, "time", SimpleNamespace(monotonic=count(step=60).__next__))


def after_checkpoints(pause, wanted):
    """A moment for `processes.paused`: so many batches are done, and their checkpoint is saved."""

    def replace_and_pause(source, target):
        replace(source, target)
        if str(target).endswith(".checkpoint") and next(saved) == wanted:
            pause()

    replace, saved = os.replace, count(1)
    os.replace = replace_and_pause
    hurry_the_clock()
