"""`completion`."""

import click
from click.shell_completion import get_completion_class


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(ctx: click.Context, shell: str) -> None:
    """Print the script that lets a shell complete commands, options and DAG ids.

    For bash, add this to ~/.bashrc: eval "$(airflow-lite completion bash)"
    """
    root, completer = ctx.find_root(), get_completion_class(shell)
    assert completer and root.info_name
    variable = f"_{root.info_name}_COMPLETE".replace("-", "_").upper()
    click.echo(completer(root.command, {}, root.info_name, variable).source())
