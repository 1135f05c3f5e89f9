"""Turn the names of countries, as citation indexes print them, into ISO 3166 codes."""

import re
from functools import cache, lru_cache

from byline.names.folding import words

_NAMES = """
AD Andorra; AE United Arab Emirates|U Arab Emirates|UAE; AF Afghanistan;
AG Antigua & Barbuda|Antigua & Barbu; AI Anguilla; AL Albania; AM Armenia; AO Angola;
AQ Antarctica; AR Argentina; AS American Samoa; AT Austria; AU Australia; AW Aruba;
AX Åland Islands; AZ Azerbaijan; BA Bosnia & Herzegovina|Bosnia and Herzegovina|Bosnia & Herceg;
BB Barbados; BD Bangladesh; BE Belgium; BF Burkina Faso; BG Bulgaria; BH Bahrain; BI Burundi;
BJ Benin; BL St Barthelemy; BM Bermuda; BN Brunei|Brunei Darussalam; BO Bolivia; BQ Caribbean NL;
BR Brazil; BS Bahamas; BT Bhutan; BV Bouvet Island; BW Botswana; BY Belarus; BZ Belize; CA Canada;
CD Democratic Republic Congo|Democratic Republic of the Congo|Dem Rep Congo|Zaire;
CF Central African Rep.|Cent Afr Republ|Central African Republic;
CG Congo|Rep Congo|Republic of the Congo; CH Switzerland; CI Côte d'Ivoire|Cote Ivoire|Ivory Coast;
CK Cook Islands; CL Chile; CM Cameroon;
CN China|Peoples R China|PR China|People's Republic of China|China Mainland; CO Colombia;
CR Costa Rica; CU Cuba; CV Cape Verde|Cabo Verde; CW Curaçao; CX Christmas Island; CY Cyprus;
CZ Czech Republic|Czechia; DE Germany|Fed Rep Ger; DJ Djibouti; DK Denmark; DM Dominica;
DO Dominican Republic|Dominican Rep; DZ Algeria; EC Ecuador; EE Estonia; EG Egypt;
EH Western Sahara; ER Eritrea; ES Spain; ET Ethiopia; FI Finland; FJ Fiji; FK Falkland Islands;
FM Micronesia|Federated States of Micronesia; FO Faroe Islands|Faeroe Islands; FR France; GA Gabon;
GB United Kingdom|UK|England|Scotland|Wales|North Ireland|Northern Ireland|Great Britain;
GD Grenada; GE Georgia; GF French Guiana; GG Guernsey; GH Ghana; GI Gibraltar; GL Greenland;
GM Gambia; GN Guinea; GP Guadeloupe; GQ Equatorial Guinea|Equat Guinea; GR Greece;
GS South Georgia & the South Sandwich Islands; GT Guatemala; GU Guam; GW Guinea-Bissau; GY Guyana;
HK Hong Kong; HM Heard Island & McDonald Islands; HN Honduras; HR Croatia; HT Haiti; HU Hungary;
ID Indonesia; IE Ireland; IL Israel; IM Isle of Man; IN India; IO British Indian Ocean Territory;
IQ Iraq; IR Iran|Islamic Republic of Iran; IS Iceland; IT Italy; JE Jersey; JM Jamaica; JO Jordan;
JP Japan; KE Kenya; KG Kyrgyzstan; KH Cambodia; KI Kiribati; KM Comoros;
KN St Kitts & Nevis|St Kitts & Nevi|Saint Kitts and Nevis; KP North Korea;
KR South Korea|Korea|Republic of Korea|Korea, Republic of; KW Kuwait; KY Cayman Islands;
KZ Kazakhstan; LA Laos|Lao People's Democratic Republic; LB Lebanon; LC St Lucia|Saint Lucia;
LI Liechtenstein; LK Sri Lanka; LR Liberia; LS Lesotho; LT Lithuania; LU Luxembourg; LV Latvia;
LY Libya|Libyan Arab Jamahiriya; MA Morocco; MC Monaco; MD Moldova|Republic of Moldova;
ME Montenegro; MG Madagascar; MH Marshall Islands; MK North Macedonia|Macedonia; ML Mali;
MM Myanmar|Burma; MN Mongolia; MO Macau|Macao; MP Northern Mariana Islands; MQ Martinique;
MR Mauritania; MS Montserrat; MT Malta; MU Mauritius; MV Maldives; MW Malawi; MX Mexico;
MY Malaysia; MZ Mozambique; NA Namibia; NC New Caledonia; NE Niger; NF Norfolk Island; NG Nigeria;
NI Nicaragua; NL Netherlands|The Netherlands; NO Norway; NP Nepal; NR Nauru; NU Niue;
NZ New Zealand; OM Oman; PA Panama; PE Peru; PF French Polynesia;
PG Papua New Guinea|Papua N Guinea; PH Philippines; PK Pakistan; PL Poland;
PM St Pierre & Miquelon; PN Pitcairn; PR Puerto Rico;
PS Palestine|State of Palestine|Palestinian Territory; PT Portugal; PW Palau; PY Paraguay;
QA Qatar; RE Réunion; RO Romania; RS Serbia; RU Russia|Russian Federation; RW Rwanda;
SA Saudi Arabia; SB Solomon Islands; SC Seychelles; SD Sudan; SE Sweden; SG Singapore;
SH St Helena; SI Slovenia; SJ Svalbard & Jan Mayen; SK Slovakia; SL Sierra Leone; SM San Marino;
SN Senegal; SO Somalia; SR Suriname; SS South Sudan; ST Sao Tome & Principe|Sao Tome & Prin;
SV El Salvador; SY Syria|Syrian Arab Republic; SZ Eswatini|Swaziland; TC Turks & Caicos Is;
TD Chad; TF French S. Terr.; TG Togo; TH Thailand; TJ Tajikistan; TK Tokelau;
TL East Timor|Timor-Leste; TM Turkmenistan; TN Tunisia; TO Tonga; TR Turkey|Turkiye;
TT Trinidad & Tobago|Trinidad Tobago; TV Tuvalu; TW Taiwan; TZ Tanzania; UA Ukraine; UG Uganda;
UM US minor outlying islands; US United States|USA|United States of America|U.S.A.; UY Uruguay;
UZ Uzbekistan; VA Vatican City|Vatican|Holy See; VC St Vincent|Saint Vincent and the Grenadines;
VE Venezuela; VG British Virgin Islands; VI US Virgin Islands; VN Vietnam|Viet Nam; VU Vanuatu;
WF Wallis & Futuna; WS Samoa; XK Kosovo; YE Yemen; YT Mayotte; ZA South Africa; ZM Zambia;
ZW Zimbabwe
"""
# Web of Science ends an American address with the state, as in "Boston, MA 02115 USA".
_AMERICAN = re.compile(r"\bUSA$|^[A-Z]{2} \d{5}$")


def _key(name: str) -> str:
    return "".join(word for word in words(name) if word != "and")


@cache
def _codes() -> dict[str, str]:
    entries = (entry.split(maxsplit=1) for entry in _NAMES.split(";"))
    return {_key(name): code for code, names in entries for name in names.split("|")}


@lru_cache(maxsize=1 << 12)
def country_code(name: str) -> str | None:
    """Return the code for a country's name in English, or None if the text names no country."""
    name = name.strip(" .")
    return "US" if _AMERICAN.search(name) else _codes().get(_key(name))


def country_of_address(address: str) -> str | None:
    return country_code(address.rpartition(",")[2])
