"""Moodle's and Canvas's files for a sample class."""

from grader.records import SubmissionRecord
from grader.spreadsheets import read_table

WORKSHEET = (
    '\ufeffIdentifier,"Full name","Email address",Status,Group,Grade,"Maximum Grade",'
    '"Grade can be changed","Last modified (submission)","Last modified (grade)",'
    '"Feedback comments"\n'
    '"Participant 11","João Sample",joao@example.org,"Submitted for grading",,,100.00,Yes,'
    '"Friday, 5 March 2027, 11:59 PM",-,"- good\r\n\r\n  - ""better"", "" "\n'
    '"Participant 12","João Sample",joao2@example.org,"Submitted for grading",,40.00,100.00,Yes,'
    '"Sunday, 7 March 2027, 12:00 AM","Monday, 8 March 2027, 9:00 AM","\'=1+1 "\n'
    '"Participant 13","=Bo Example",bo@example.org,"No submission",,70.00,100.00,Yes,-,-,\n'
)
PT_BR = (
    'Identificador,"Nome completo","Endereço de email",Status,Nota,"Nota máxima",'
    '"Nota pode ser alterada","Última modificação (envio)","Última modificação (nota)"\n'
    'Participante11,"João Sample",joao@example.org,Enviado,,"10,00",Sim,'
    '"sábado, 6 mar. 2027, 10:00",-\n'
    'Participante13,"Bo Example",bo@example.org,"Nenhum envio",,"10,00",Sim,-,-\n'
)
GERMAN = (
    'ID,"Vollständiger Name",E-Mail-Adresse,Status,Bewertung,Bestwertung,Änderbar,Abgabe,Geändert\n'
    'Teilnehmer/in11,"João Sample",joao@example.org,Abgegeben,,"10,00",Ja,"6. März 2027",-\n'
    'Teilnehmer/in13,"Bo Example",bo@example.org,Keine,,"10,00",Ja,-,-\n'
)
GRADEBOOK = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Fish (5677),Exponential (5678),Current Score\n"
    ",,,,,Manual Posting,,\n"
    "    Points Possible,,,,,5.00,20.00,(read only)\n"
    '"Sample, João",4321,007,jsample,Class A,4.00,,80.00\n'
    '"Example, Bo",4322,008,bexample,Class A,,,\n'
    '"Other, Cy",4323,009,cother,Class B,,12.00,60.00\n'
    '"Student, Test",4999,,a1b2,Class A,,,\n'
)


def table(tmp_path, text, encoding="utf-8"):
    (tmp_path / "lms.csv").write_bytes(text.encode(encoding))
    return read_table(tmp_path / "lms.csv", expect=["id", "identifier", "identificador"])


def record(name, lms_id=None, score=8.5, **fields):
    id = "_".join(filter(None, [name, lms_id]))
    usual = {"origin": id, "status": "not_graded" if score is None else "ok", "questions": {}}
    return SubmissionRecord(
        id=id, name=name, lms_id=lms_id, score=score, max_score=10, **usual | fields
    )
