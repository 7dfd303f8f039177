"""Which column plays which role. The people are invented."""

import logging

import pandas as pd
import pytest

import onomast
from onomast import OnomastError

VALUES = {
    "last": ["Kowalski", "Tran", "Ruiz"],
    "first": ["Dana", "Linh", "Jose"],
    "middle": ["R", "T", "Luis"],
    "full": ["Dana Kowalski", "Tran, Linh", "Jose Ruiz"],
    "zip": ["43201", "44101", "45202"],
    "other zip": ["99203", None, "19104"],
    "four": ["2204", "1001", None],
    "state": ["OH"] * 3,
    "county": ["Franklin", "Cuyahoga", "Hamilton"],
    "country": ["USA", None, "Canada"],
    "number": ["25", "18", "32"],
    "address": ["1 Oak St, Akron, OH 44301"] * 3,
    "street": ["1 Oak Ct", "2 Elm St NE", "PO Box 19104"],
    "date": ["2020-01-02"] * 3,
    "word": ["Active", "Closed", "Active"],
    "court": ["Akron Municipal", "Small Claims", "Common Pleas"],
    "blank": [None] * 3,
}


def frame(layout):
    """From "header=kind of values; ...", where a star marks a column that must be used."""
    columns = dict(part.rsplit("=", 1) for part in layout.split("; "))
    return pd.DataFrame({h.strip("*"): VALUES[kind] for h, kind in columns.items()}), columns


@pytest.mark.parametrize(
    "layout",
    [
        "*last_name=last; *zip_code=zip; *state_cd=state; mail_zipcode=other zip; "
        "mail_state=state; birth_state=state; county_id=number; *county_desc=county; "
        "res_street_address=street",
        "*Name Last=last; *Name First=first; Name Suffix=blank; *Residence Zipcode=zip; "
        "Mailing Zipcode=other zip; Mailing Country=blank; County Code=word",
        "*LAST_NAME=last; *RESIDENTIAL_ZIP=zip; RESIDENTIAL_ZIP_PLUS4=four; COUNTY_NUMBER=number; "
        "RESIDENTIAL_POSTALCODE=blank; *RESIDENTIAL_STATE=state; STATE_SENATE_DISTRICT=number",
        "*LASTNAME=last; *MIDDLENAME=middle; *RZIP5=zip; RZIP4=four; PREVNAME=full",
        "*TEXT_NAME_LAST=last; *TEXT_RES_ZIP5=zip; TEXT_RES_ZIP4=four; TEXT_MAIL_ZIP5=other zip",
        "*szNameLast=last; *szNameFirst=first; *sSitusZip=zip; szMailZip=other zip",
        "*LAST_NAME=last; FORMER_LAST_NAME=last; *PERM_ZIPCODE=zip; MAILING_ZIPCODE=other zip",
        "*nm_last=last; *nm_first=first; *nm_mid=middle; *ad_zip5=zip; mail_zip5=other zip",
        "*Last Name=last; *ZIP (RA)=zip; ZIP (MA)=other zip; Last Voted=date; PRECINCT_NAME=court",
        "*lname=last; *ZIP=zip; ZIP2=other zip; State Voter ID=number; Street Name=last",
        "*LAST_NAME=last; VOTER_NAME=full; *ZIP_CODE=zip; EFF_ZIP_CODE=other zip",
        "*surname=last; *mailing zip=zip; home zip=blank",
        "*surname=last; *Home Address=address; Mailing ZIP=other zip; email address=word",
        "*Inmate Last Name=last; *First Name=first; *Inmate ZIP=zip; Officer Last Name=last",
        "*Name of Suspect=full; *zip=zip",
        "*deflname=last; *deffname=first; *defzip=zip",
        "*Defendant Name=full; Plaintiff Name=full; *Defendant Zip=zip; Plaintiff Zip=other zip",
        "*Borrower Last=last; Co-Borrower Last=last; Co-Borrower First=first; *zip=zip",
        "*Owner Last Name=last; Tenant First Name=first",
        "*surname=last; name=court; Court ZIP=zip; Employer State=state; filing county=county",
        "*name=full; Last=number; *zip=zip; state=word",
        "*Full Name=full; *Last Name=last; *First Name=first",
        "*zip=zip; *County Name=county; School Name=last; defendant=number; PREVCOUNTY=county",
        # Headers of Georgia, Michigan and Maryland, as github.com/Voteshield/reggie lists them.
        "*Last_name=last; *Middle_maiden_name=middle; Municipal_name=county",
        "*LAST_NAME=last; *STATE_ADDR=state; *ZIP_CODE=zip; STATE_HOUSE_DISTRICT_NAME=word",
        "*LASTNAME=last; *RESIDENTIALZIP5=zip; MAILINGZIP5=other zip; COUNTRY=country",
        "*LASTNAME=last; *MAILINGZIP5=zip; *COUNTRY=country",
        # Headers of the Harris County District Clerk, and of the Florida DOT's parcels.
        "*def_nam=full; def_stnam=last; *def_st=state; *def_zip=zip; aty_nam=full",
        "*OWN_NAME=full; *OWN_ZIPCD=zip; SITUS_ZIP=other zip",
    ],
    ids=lambda layout: layout[:40],
)
def test_the_right_columns_are_found(take, layout):
    records, columns = frame(layout)
    roles = take(records).roles
    kinds = {h[1:]: kind for h, kind in columns.items() if h.startswith("*")}
    assert {header: role.removesuffix("_name") for role, header in roles.items()} == kinds


@pytest.mark.parametrize(
    ("layout", "message"),
    [
        ("Defendant Name=full; Owner Last Name=last", "could each be the name"),
        ("Victim Last Name=last; Suspect Last Name=last", "could each be the name"),
        ("name=full; Owner Last Name=last", "could each be the name"),
        ("surname=last; property zip=zip; mailing zip=other zip", "could each be the zip"),
        ("Patient=last; zip=zip", '--full-name "Patient"'),
        ("who=full; zip=zip", '--full-name "who"'),
        ("name=court; Litigant=full; zip=zip", '--full-name "Litigant"'),
        ("Judge Name=full; zip=zip", '--ignore "Judge Name"'),
        ("Owner Name=full; Situs ZIP=zip; Mail ZIP=other zip", "could each be the zip"),
        # Maine's cancelled voters as pandas reads them (Voteshield/reggie); Philadelphia's parcels.
        ("Last Name=last; Zip5=zip; Zip5.1=other zip", "could each be the zip"),
        ("mailing_care_of=full; owner_1=full; zip_code=zip", '--full-name "owner_1"'),
    ],
)
def test_a_doubt_is_asked_about(take, layout, message):
    with pytest.raises(OnomastError, match=message) as error:
        take(frame(layout)[0])
    assert "Kowalski" not in str(error.value)


def test_a_named_surname_is_not_joined_to_another_party_s_first_name(take):
    records, _ = frame("Owner Last=last; Defendant First Name=first; Owner First=first")
    assert take(records, last_name="Owner Last").roles["first_name"] == "Owner First"


def test_a_legal_name_is_no_other_party(take):
    # Headers of CMS's NPPES file.
    last, first = "Provider Last Name (Legal Name)", "Provider First Name"
    records, _ = frame(f"{last}=last; {first}=first; Provider Other First Name=first")
    assert take(records, last_name=last).roles["first_name"] == first


@pytest.mark.parametrize("role", ["cluster", "case_id", "key"])
def test_a_column_with_another_job_is_still_evidence(take, role):
    assert take(frame("surname=last; zip=zip")[0], **{role: "zip"}).roles["zip"] == "zip"


def test_a_column_that_stands_twice_is_one_column(take):
    assert take("surname,zip,ZIP,surname\nBell,19104,19104,Bell").roles["zip"] == "zip"
    with pytest.raises(OnomastError, match="could each be"):
        take("surname,zip,zip\nBell,19104,19139")


def test_a_full_name_serves_the_rows_that_lack_split_names():
    split = {"last_name": ["Tran", None, "Ruiz Soto"], "first_name": ["Linh", "", "Ana"]}
    mixed = onomast.impute(pd.DataFrame(split | {"name": [None, "Jose Ruiz", "Ana Ruiz Soto"]}))
    split["last_name"][1], split["first_name"][1] = "Ruiz", "Jose"
    plain = onomast.impute(pd.DataFrame(split))
    pd.testing.assert_frame_equal(mixed.filter(regex="^p_"), plain.filter(regex="^p_"))


def test_python_tells_its_choice_through_logging(caplog):
    with caplog.at_level(logging.INFO, "onomast"):
        onomast.impute(frame("Inmate Surname=last; zip=zip")[0])
    assert 'last_name = "Inmate Surname", zip = "zip"' in caplog.text
    assert "Kowalski" not in caplog.text
