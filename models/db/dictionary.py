"""The text that zstd may refer to when it compresses a value, which makes short values small.

It has the field names of the values that are stored most often, and some common words. Stored
values cannot be read without it, so it must never change, even when those fields do.
"""

DICTIONARY = (
    b"In this paper we propose a new method for the analysis of data. The results show that these "
    b"models can be used to improve performance compared with other approaches. However, there "
    b"was no significant difference between the two groups of patients, which were associated "
    b"with increased risk. This study aims to investigate the effect of temperature on structure "
    b"and properties, based on experimental measurements. Our findings suggest an important role "
    b"in development, and provide evidence that has been observed during treatment through "
    b'different systems. Here we present information about their application. {"name":"",'
    b'"staff_id":null,"ids":[],"files":[],"parsed_name":null,"other_names":[],"homepage":null,'
    b'"affiliation":null,"department":"Department of ","field":null,"subfield":null,"rank":null,'
    b'"extra":[],"row":1,"has_namesake":false,"shared_files":[],"stated_appointments":[]},'
    b'"files":[],"problem":null,"file_versions":[],"dropped":[],"export":null,'
    b'"export_lists":[]}{"member":{"name":"},"status":"ok","record":{"papers":[{"key":"",'
    b'"citations":{"low":0,"high":0},"authors":{"low":1,"high":null},"year":2020,'
    b'"kind":"conference","position":null,"own_citations":null,"shared_citations":null,'
    b'"citations_by_year":[],"fwci":null,"percentile":null,"named_authors":null,"issn":[],'
    b'"work":"","alphabetical":false,"doubtful":false,"edited":null,"rulings":[],"columns":[],'
    b'"isbn":[]}],"unseen":null},"source":"scopus","sources":["openalex"],"notes":[],"options":[],'
    b'"decisions":[],"held":[],"rejected":[],"undated":false,"newest_list":"2026-","lapsed":[],'
    b'"own_wording":[],"only_export":false,"proposed_ids":[],'
    b'"computed":{"rules":{{"source":"openalex","heading":{"whole":true,'
    b'"unseen_citations_at_most":null,"stated":{"papers":null,"citations":null,"h":null,'
    b'"i10":null},"owner":null,"notes":[],"owner_ids":["openalex:A5"],"from_file":false,'
    b'"counted_on":null,"files":[],"ask_again":false,"unseen_papers_at_most":null,'
    b'"from_export":false,"export_counts_citations":false,"proposed_ids":[]},'
    b'"entries":[{"listing":"","work":"","source":"openalex","row":{"title":"","citations":0,'
    b'"authors":{"low":2,"high":2},"year":2021,"kind":"article","preprint":false,'
    b'"citations_by_year":[],"fwci":null,"percentile":null,"native_id":"W2","attribution":null,'
    b'"columns":[],"traits":{"subject_codes":["1"],"subjects":[""],"open_access":true,'
    b'"international":false,"industry":false}}}],"failure":null,"held":null,'
    b'"held_key":null}[[2012,1],[2013,1],[2014,1],[2015,1],[2016,1],[2017,1],[2018,1],[2019,1],'
    b'[2020,1],[2021,1],[2022,1],[2023,1],[2024,1],[2025,1],[2026,1]],"fwci":0.[{"key":"",'
    b'"work_key":"","title":"","work":{"title":"","year":2018,"kind":"article",'
    b'"venue":"Proceedings of the International Conference on ","doi":"10.1007/s","issn":[""],'
    b'"retracted":false,"authors":{"low":3,"high":3},"first_names":[""],"groups":[],'
    b'"claims":[{"origin":"openalex","method":"listed","count":{"low":4,"high":4},"named":4,'
    b'"complete":true,"evidence":{"xpath":null,"ereg":null,"greg":null,"text":"","note":""},'
    b'"confidence":null}],"amendments":[],"later_names":null,"edited":null,"isbn":[]},'
    b'"source":"openalex","counts":[["openalex",0]],"listings":[""],"marks":[],"ids":["W3"],'
    b'"attribution":null,"traits":[]}]{"title":"","breaks":[],"title_cut":false,"language":"",'
    b'"role":"","authors":[""],"author_count":5,"authors_cut":false,"from_start":true,"groups":[],'
    b'"year":2019,"venue":"journal ","form":"journal","volume":"","page":"","doi":"10.1109/",'
    b'"ids":["doi:10.","openalex:w"],"source":"openalex","native_id":"openalex:w","printed":"",'
    b'"parallel":[]}"open_access":"gold","countries":["open_access":"green",'
    b'"countries":["country":"CN","company":false},{"name":"National Institute of Technology",'
    b'"country":"DE","company":false},{"name":"Research Center for Science",'
    b'"subjects":["Engineering","Medicine","Physics","Chemistry","Biology"],'
    b'"ids":["orcid:0000-0001-","pmid:","arxiv:",'
    b'"scopus:"]https://pubmed.ncbi.nlm.nih.gov/https://arxiv.org/abs/{"source":"openalex",'
    b'"title":"","authors":{"people":[{"name":{"given":"","family":"","suffix":""},"ids":[],'
    b'"affiliations":[]},{"name":{"given":"","family":"","suffix":""},"ids":["openalex:A50",'
    b'"orcid:0000-0002-"],"affiliations":["University of "]}],"groups":[],"complete":true,'
    b'"cut":false,"from_start":true,"stated_count":null,"members_listed":false},"native_id":"W4",'
    b'"year":2022,"venue":"Journal of ","kind":"article","doi":"10.1016/j.","ids":["openalex:W"],'
    b'"urls":["https://doi.org/10."],"citations":null,"citations_by_year":[],"fwci":null,'
    b'"percentile":null,"volume":"","pages":"","issn":[""],"abstract":null,'
    b'"references":["openalex:W1","openalex:W2"],"versions":[],"retracted":false,"edited":null,'
    b'"details":{"keywords":[""],"subjects":[""],"subject_codes":["2"],"issue":"1",'
    b'"publisher":"Elsevier BV","language":"en","published":"2023-01-01","open_access":"closed",'
    b'"countries":["US"],"institutions":[{"name":"University of ","id":"openalex:I",'
    b'"country":"US","company":false}],"corporate":false,"top_1":false,"top_10":false}}'
)
