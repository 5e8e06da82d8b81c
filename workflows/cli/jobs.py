"""`nipenctl jobs`."""

from typing import Annotated

import typer

from workflows.cli import options
from workflows.cli.submit import write_log
from workflows.console import results

jobs = typer.Typer(
    no_args_is_help=True,
    help="See and stop a cluster's jobs.\n\n"
    "Example: `nipenctl jobs list --address http://127.0.0.1:8265`",
)

JobId = Annotated[str, typer.Argument(metavar="JOB", help="An id from `submit` or `jobs list`.")]


@jobs.command("list")
def list_jobs(address: options.Address = None) -> None:
    """Print each job's id, status, start and command, oldest first.

    Example: `nipenctl jobs list`
    """
    from workflows.ray.jobs import connect

    with connect(address) as cluster:
        found = cluster.all()
    width = max((len(job.id) for job in found), default=0)
    for job in found:
        results.print(f"{job.id:{width}}  {job.status:9}  {job.started:%F %R}  {job.command}")


@jobs.command()
def status(job: JobId, address: options.Address = None) -> None:
    """Print pending, running, succeeded, failed or stopped.

    Example: `nipenctl jobs status fit-run-3f2a9c`
    """
    from workflows.ray.jobs import connect

    with connect(address) as cluster:
        results.print(cluster.find(job).status)


@jobs.command()
def logs(
    job: JobId,
    address: options.Address = None,
    follow: Annotated[bool, typer.Option("--follow", help="Go on until the job ends.")] = False,
) -> None:
    """Print what a job has printed.

    Example: `nipenctl jobs logs fit-run-3f2a9c --follow`
    """
    from workflows.ray.jobs import connect

    with connect(address) as cluster:
        if follow:
            cluster.follow(job, write_log)
        else:
            write_log(cluster.logs(job))


@jobs.command()
def stop(job: JobId, address: options.Address = None) -> None:
    """Stop a job and print its status. Its checkpoint and finished trials are kept.

    Example: `nipenctl jobs stop fit-run-3f2a9c`
    """
    from workflows.ray.jobs import connect

    with connect(address) as cluster:
        results.print(cluster.stop(job).status)
