"""The queue and its workers: progress, stopping, deaths, and the end of idle workers."""

import os
import subprocess
import sys
import time

import psutil
import pytest
from trajlift_app.jobs import queue

import trajlift_core as tl
from tests.slow_work import endless, until

pytestmark = pytest.mark.slow


@pytest.fixture
def jobs():
    own = queue.JobQueue()
    yield own
    own.close()


def finished(job):
    assert job.wait(90)
    return job


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_work_runs_in_another_process_which_is_used_again_and_ends_when_idle(jobs, monkeypatch):
    first = finished(jobs.submit("files", lambda advance: os.getpid())).result
    monkeypatch.setattr(queue, "IDLE_SECONDS", 0.1)
    assert finished(jobs.submit("figures", lambda advance: os.getpid())).result == first != os.getpid()
    until(lambda: has_ended(first))
    assert finished(jobs.submit("figures", lambda advance: 7)).result == 7


def test_a_job_reports_its_progress_and_stops_when_its_last_user_leaves(jobs):
    def work(advance):
        advance(so_far=os.getpid())
        endless(advance)

    job = jobs.submit("files", work, "key")
    assert jobs.submit("files", work, "key") is job
    until(lambda: job.progress == 0.5)
    job.release()
    assert job.running and not job.stopped
    job.release()
    assert finished(job).error is None
    assert finished(jobs.submit("files", lambda advance: os.getpid(), "key")).result == job.result


def test_work_that_never_reports_is_killed(jobs):
    job = jobs.submit("files", lambda advance: advance(so_far=os.getpid()) or time.sleep(1000))
    until(lambda: job.result)
    job.release()
    assert finished(job).error is None
    until(lambda: has_ended(job.result))


@pytest.mark.parametrize("failure", [lambda advance: os._exit(1), lambda advance: bytearray(2**62)])
def test_a_worker_that_dies_or_lacks_memory_fails_only_its_own_job(jobs, failure):
    other = jobs.submit("files", endless)
    assert "ran out of memory" in finished(jobs.submit("files", failure)).error
    assert finished(jobs.submit("files", lambda advance: 7)).result == 7
    assert other.running and not other.error


@pytest.mark.parametrize("is_long_dead", [True, False])
def test_a_worker_that_dies_while_idle_fails_no_job(jobs, is_long_dead):
    pid = finished(jobs.submit("files", lambda advance: os.getpid())).result
    psutil.Process(pid).kill()
    if is_long_dead:
        until(lambda: not psutil.pid_exists(pid))
    assert finished(jobs.submit("files", lambda advance: 7)).result == 7


def test_a_refusal_keeps_its_message_and_any_other_error_is_logged(jobs, caplog):
    error = finished(jobs.submit("files", lambda advance: tl.Hierarchy(["one"]))).error
    assert error.template.startswith("The hierarchy has only one word, {word}")
    assert "log has the cause" in finished(jobs.submit("files", lambda advance: 1 / 0)).error
    assert "ZeroDivisionError" in caplog.text


def test_a_full_lane_holds_up_no_other(jobs):
    long = [jobs.submit("files", endless) for _ in range(queue.WORKERS["files"] + 1)]
    assert finished(jobs.submit("figures", lambda advance: 7)).result == 7
    assert [job.waiting for job in long] == [False] * queue.WORKERS["files"] + [True]


def test_a_script_needs_no_main_guard_and_exits_without_its_jobs(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import os, time\n"
        "from trajlift_app.jobs.queue import JOB_QUEUE\n"
        "print('began')\n"
        "job = JOB_QUEUE.submit('files', lambda advance: advance(so_far=os.getpid()) or time.sleep(1000))\n"
        "while not job.result: time.sleep(0.01)\n"
        "print(job.result)\n"
    )
    ran = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120)
    began, pid = ran.stdout.split()
    assert (began, ran.stderr) == ("began", "")
    until(lambda: has_ended(int(pid)))


def test_a_job_that_ends_between_two_looks_leaves_no_report_for_the_next(jobs):
    """That job would end its wait at the old last report, and its worker would block on a full pipe."""
    finished(jobs.submit("files", lambda advance: 1))
    (worker,) = jobs._idle
    pipe = worker._pipe

    class LateLook:
        def poll(self, seconds):
            """It sees nothing, and the job then ends before the server goes on."""
            until(pipe.poll)
            time.sleep(0.5)
            worker._pipe = pipe
            return False

    worker._pipe = LateLook()
    assert finished(jobs.submit("files", lambda advance: 2)).result == 2 and not pipe.poll()
    assert finished(jobs.submit("files", lambda advance: advance(so_far=bytes(10**7)) or 3)).result == 3
