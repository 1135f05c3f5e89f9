"""Ends of lists that take too many papers to reach through a whole run."""

import asyncio
import threading
from dataclasses import replace
from types import SimpleNamespace

from byline.records import Listing, Totals
from byline.sources.replies import Reply
from crawler.spiders.whole_lists import Expected, whole_list


def read_all(page_at, body=b"", **options):
    asked = []

    async def fetch(_path, page, **_):
        asked.append(page)
        return SimpleNamespace(body=body)

    def read(_body):
        return page_at(asked[-1])

    spider = SimpleNamespace(name="source", label="Source", fetch=fetch, read=read)
    return asyncio.run(whole_list(spider, "/", lambda page: page, 100, **options)), asked


def listings(start, count):
    return tuple(Listing("source", "Title", native_id=str(n)) for n in range(start, start + count))


def test_nothing_is_asked_past_a_services_ceiling_and_the_list_is_partial():
    found, asked = read_all(
        lambda page: Reply(listings(page.offset, page.size), "more", 10_500), ceiling=10_000
    )
    assert (len(found.listings), found.whole, found.stated.papers) == (10_000, False, 10_500)
    assert asked[-1].offset == 9_900


def test_a_service_that_sends_one_page_for_ever_gives_a_partial_list():
    found, asked = read_all(lambda _: Reply(listings(0, 100), "more"))
    assert (len(found.listings), found.whole, len(asked)) == (100, False, 2)


def test_an_unreadable_record_makes_the_list_partial():
    found, _ = read_all(lambda _: Reply(listings(0, 4), total=5, skipped=1))
    assert (found.whole, found.stated.papers) == (False, 5)


def test_a_list_that_grows_while_it_is_read_is_read_to_its_new_end():
    totals = {0: 200, 100: 201, 200: 201}

    def page_at(page):
        total = totals[page.offset]
        return Reply(listings(page.offset, min(100, total - page.offset)), "more", total)

    found, _ = read_all(page_at)
    assert (len(found.listings), found.whole) == (201, True)


def test_a_huge_page_is_read_off_the_event_loop():
    readers = []

    def page_at(_):
        readers.append(threading.current_thread())
        return Reply(listings(0, 1))

    found, _ = read_all(page_at, body=bytes(10_000_000))
    assert found.whole and readers != [threading.current_thread()]


def test_a_list_short_of_its_own_count_is_read_again():
    replies = iter([Reply(listings(0, 28), total=82), Reply(listings(0, 82), total=82)])
    found, _ = read_all(lambda _: next(replies))
    assert (len(found.listings), found.whole) == (82, True)


def test_a_list_just_short_of_the_profiles_count_is_read_again():
    replies = iter(Reply(listings(0, count), total=count) for count in (80, 82))
    found, _ = read_all(lambda _: next(replies), expected=Expected(Totals(papers=82), 2))
    assert (len(found.listings), found.whole) == (82, True)


def test_a_list_just_short_is_partial_if_it_lacks_citations_too():
    reply = Reply(tuple(replace(each, citations=5) for each in listings(0, 3)), total=3)
    whole = [
        read_all(lambda _: reply, expected=Expected(Totals(4, citations, h=3), 1))[0].whole
        for citations in (15, 33)
    ]
    assert whole == [True, False]


def test_the_longest_of_three_short_readings_is_kept():
    replies = iter(Reply(listings(0, count), total=82) for count in (28, 60, 40))
    found, _ = read_all(lambda _: next(replies))
    assert (len(found.listings), found.whole) == (60, False)
