"""A crawler that is told to stop keeps the replies that it has already received."""

import asyncio

from crawler.scheduling.host_throttle import Pace
from crawler.scheduling.task_feeder import TaskFeeder
from crawler.scheduling.task_store import Finished
from models.db.schema import open_database
from models.queue import progress, tasks
from models.queue.tasks import NewTask, Stage, TaskState
from models.settings import Settings

HOST = "publisher.example"


def test_a_reply_on_its_way_to_the_spider_is_stored(tmp_path):
    settings = Settings.load({}, home=str(tmp_path))
    database = open_database(settings)
    with database.writing() as connection:
        fetch = NewTask(1, Stage.FETCH, None, HOST, "pages")
        tasks.enqueue(connection, [fetch], run_id=1, priority=0, since=0)

    async def stop_just_after_the_reply():
        feeder = TaskFeeder(settings, database)
        running = asyncio.create_task(feeder.run())
        (task,) = await feeder.inboxes["pages"].get()
        await feeder.wait_for_host(HOST, Pace(0), task)
        feeder.throttle.release(HOST)
        feeder.close()
        await asyncio.wait([running], timeout=0.3)
        feeder.submit_result(Finished(task, None))
        await running

    asyncio.run(stop_just_after_the_reply())
    with database.reading() as connection:
        assert progress.has(connection, 1, TaskState.DONE)
    database.close()
