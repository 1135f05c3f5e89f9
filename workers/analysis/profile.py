"""Profile: pool the keyphrases and topics of each person whose papers changed."""

from byline.records import Member
from models.analysis import full_text, papers, people
from models.analysis.values import SubjectProfile
from models.db.serialization import hashed
from workers.analysis.steps import assignment
from workers.analysis.summaries import profile_of
from workers.batch import TaskBatch

_MOST_REPEATS = 10


def profile(batch: TaskBatch) -> None:
    with batch.context.database.snapshot() as connection:
        analysis, ids = assignment(connection, batch)
        roster_id = analysis.roster_id
        members = people.members_of(connection, roster_id, ids)
        written = dict.fromkeys(members, ()) | people.works_of(connection, roster_id, ids)
        states = papers.digests(connection, roster_id, set().union(*written.values()))
        digests = {n: hashed(members[n], list(map(states.get, written[n]))) for n in members}
        stored = people.profile_digests(connection, roster_id, ids)
        changed = [n for n in members if stored[n] != digests[n]]
        made = {n: profile_of(papers.placed(connection, roster_id, written[n])) for n in changed}
    texts = {n: _searchable(members[n], made[n]) for n in changed}
    with batch.finishing(changes_works=False) as connection:
        people.store_profiles(connection, roster_id, {n: (digests[n], made[n]) for n in changed})
        full_text.store(connection, roster_id, full_text.SearchKind.PERSON, texts)


def _searchable(member: Member, made: SubjectProfile) -> tuple[str, str]:
    names = (member.name, *member.other_names, member.staff_id, *member.ids)
    post = (member.department, member.affiliation, member.field, member.subfield)
    # Once for each paper that has it, so that those who wrote most on a subject come first.
    phrases = (one.text for one in made.keyphrases for _ in range(min(one.papers, _MOST_REPEATS)))
    about = (*post, *phrases)
    return full_text.searchable(" ".join(filter(None, names)), " ".join(filter(None, about)))
