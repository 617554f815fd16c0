"""The command that compiles ahead."""

from termbag.base.wording import plural
from termbag.cli import console
from termbag.cli.command import command


@command
def compile() -> None:
    """Compile for this machine now, so that no later run has to.

    An installed package seldom needs it. In a container image, run it once while building.

    \b
    Example:
      termbag compile && termbag matrix reviews.csv -o reviews.npz
    """
    from termbag.kernels.jit import ahead, cache

    if count := ahead.fill_cache():
        console.say(f"Compiled {plural(count, 'kernel')} into {cache.user_folder()}.")
    else:
        console.say("Every kernel is already compiled.")
