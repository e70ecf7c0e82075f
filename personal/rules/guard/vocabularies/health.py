"""Ways to give away somebody's own health."""

from personal.rules.guard.codes import Code
from personal.rules.guard.phrases import any_of
from personal.rules.guard.vocabulary import Vocabulary

_CONDITION = any_of("""
    adhd, ocd, c?ptsd, autism, asperger( 's|s)?, dyslexia, dyspraxia, dyscalculia, depression, bipolar
    schizophrenia, anorexia, bulimia, insomnia, dementia, epilepsy, diabetes, asthma, cancer, leuka?emia
    lymphoma, tumou?r, hiv, aids, ms, lupus, ibs, copd, covid, flu, eczema, gout, shingles, migraines?
    seizures?, tinnitus, hypertension, apno?ea, endometriosis, pcos
    (crohn|parkinson|alzheimer|tourette|hashimoto)( 's|s)?, multiple sclerosis, cerebral palsy
    cystic fibrosis, [a-z]+(itis|algia|aemia|thyroidism), ana?emia, psoriasis, pneumonia, sciatica, rsi
    carpal tunnel, concussion, macular degeneration, glaucoma, cataracts, vertigo, narcolepsy, hemophilia
    sickle cell, long covid, hernia, ulcers?, addiction, alcoholism, stroke, heart attack, miscarriages?
    menopause, infertility, stammer, stutter, panic attacks?
""")
_MEDICINE = any_of("""
    anti(depressant|psychotic|biotic|retroviral|histamine)s?, insulin, lithium, metformin, adderall, ritalin
    vyvanse, prozac, zoloft, lexapro, xanax, valium, ozempic, methadone, warfarin, ssris?, statins?
    beta blockers, blood thinners, medications?, medicine, meds, pills, painkillers, hormones, hrt
    testosterone, o?estrogen, steroids, opioids
    (?!april)[a-z]+(oxetine|aline|opram|azepam|olol|pril|statin|thyroxine|phenidate|apine|igine|glutide|mab
    |triptan)
""")
_TREATMENT = any_of("""
    chemo(therapy)?, radiotherapy, dialysis, ivf, rehab, (psycho|physio)?therapy, physio, counsell?ing
    surgery, aa, alcoholics anonymous, (fertility|cancer) treatment, infusions
    (a|an) (_ )?(transplant|operation|biopsy)
""")
_TAKING = any_of("tak~, took, on, off, started, stopped, (was|is|been) prescribed, inject~")
# "Takes medication daily", but not "takes medication histories".
_FOR_THEIR_HEALTH = (
    "(?=$| (for|to|with|at|in|on|every|each|since|after|before|next|last|this|twice|three|_ly))"
)

HEALTH = Vocabulary(
    Code.SENSITIVE_ATTRIBUTE,
    is_=f"""
        diabetic, asthmatic, epileptic, autistic, dyslexic, dyspraxic, bipolar, schizophrenic, anorexic, adhd
        neurodiver(gent|se), on the (autism )?spectrum, (_ (weeks|months) )?pregnant, infertile, menopausal
        hiv positive, immunocompromised, co?eliac, ana?emic, obese, overweight, underweight, suicidal, unwell
        deaf(?! to), hard of hearing, colou?r ?blind, (visually|hearing) impaired, partially sighted, amputee
        paraplegic, paraly[sz]ed from, wheelchair user, alcoholic, addict, insomniac, ill, (off|out) sick
        (lactose|gluten) intolerant, {_CONDITION} (survivor|patient|sufferer), clinically _, in remission
        in (recovery|hospital|(?!surgery){_TREATMENT}), on (sick|medical|disability|stress|maternity) leave
        (_ (years?|months?|days) )?sober, in (poor|bad|ill|failing) health, in (chronic |constant )?pain
        in their (first|second|third) trimester, expecting (a baby|twins|their (first|second|third)( _)?)
    """,
    is_outright="blind, disabled, sick, injured, expecting, hungover, drunk, bedridden, housebound",
    has=f"""
        {_CONDITION}( diagnosis| symptoms| medication| meds| treatment| flare ups?)?, disabilit(y|ies)
        illness, (neurodiver_|autistic) (traits|tendencies), neurodiver(gence|sity)
        (_ )?(_ )?(disorder|disease|syndrome|allerg(y|ies)|intolerance|impairment|infection|injury|deficiency)
        (heart|health|medical|skin|lung|autoimmune|thyroid|kidney|liver|chronic|genetic) (condition|problem)s?
        (mental |physical )health( issues)?, (back|joint|neck|nerve|chronic|wrist) pain, (chronic) fatigue
        blood (pressure|sugar), cholesterol, (hearing|vision|sight|memory) loss, (low|poor) vision, eyesight
        (drinking|drug|gambling|alcohol) (problem|habit), pregnancy, sobriety, pacemaker, prosthetic( _)?
        bad (back|knee|hip|heart), broken (arm|leg|wrist|ankle|rib), wheelchair, inhaler, epipen
        hearing aids?, therapist, counsell?or, psychiatrist, oncologist, cardiologist, neurologist
        {_TREATMENT}( appointments?| sessions?), chemo(therapy)?, dialysis, (_ )?surgery, {_MEDICINE}
        (hip|knee) replacement, fever, cold$, abortion
    """,
    does=f"""
        diagnosed (with|as), (received|got|given) (a|an) ... diagnosis, (allergic) to (?!jargon|buzz|meet)_
        {_TAKING} (_ )?(_ )?{_MEDICINE}{_FOR_THEIR_HEALTH}
        (undergo~|underwent|attend~|start~|receiv~|need~) (_ly )?{_TREATMENT}{_FOR_THEIR_HEALTH}
        (away|off|out|due|scheduled|booked|waiting|go~|went) (in )?(for|to) (_ )?{_TREATMENT}{_FOR_THEIR_HEALTH}
        (see~|saw|visit~) (a|an|their) (_ )?(therapist|psychiatrist|psychologist|counsell?or|_ologist
        |specialist)
        (us~|wear~|need~|carr~|rel~ on|walk~ with|in) (a |an )?(wheelchair|cane|crutches|hearing aids?
        |inhaler|epipen|cpap|guide dog|insulin pump), (check|monitor|test)~ their (blood|glucose)
        (hospitali[sz]ed|sectioned|relapsed|miscarried|overdosed), (trying (for a baby|to conceive))
        (gave|give|giving) birth, (quit|stopped|gave up) (drinking|smoking)
        addicted to (alcohol|drugs|opioids|gambling|painkillers|nicotine), drinks? (heavily|too much)
        self harm(s|ed|ing), (recover|recuperat)~ from (_ )?(_ )?(surgery|operation)
        (los~|lost) their (sight|hearing|hair|eyesight), (not (had|touched) a drink)
        (health|diagnosis|medical condition) (is|was), tested positive
        had their (_bladder|appendix|tonsils|kidney|hip|knee|thyroid|leg) (removed|replaced|amputated)
    """,
    anywhere=f"""
        (their (doctor|gp|physician)) (has )?(told|put|prescribed|signed|diagnosed|advised|says|said)
        (since|after|before) their (diagnosis|transplant|operation|relapse)
        their (baby is due|due date is in), (diagnosis|health|medical conditions?|allergies|medications?) :
        their health (is|has), {_MEDICINE} (\\. )?(_ )?: \\d+ ?mg
    """,
    hints=f"""
        {_CONDITION}(?! (team|project|ward|unit|charity)), {_MEDICINE}
        (?<!in )(?<!has )(?<!have ){_TREATMENT}, diagnos(is|ed), symptoms?
        (oncolog|psychiatr|cardiolog|neurolog)y appointments?, prescriptions?, remission, flare
        blood (sugar|pressure|tests?|work), glucose, inhaler, wheelchair, crutches, hearing aids?, pregnan_
        trimester, morning sickness, (pre|ante)natal, ultrasound, allerg_, chronic, illness, disorder
        disability, disease, sober, relapse_, (manic|depressive|psychotic), injections?, sick (leave|note)
        mental health, (in|from|of) hospital, hot (flush|flash)es, sponsor$, (12|twelve) step, on the wagon
        the bottle, (a|the) drink, pain, (mri|ct) scan, aa, diabetic, autistic, hospitali[sz]ed
        their (condition|recovery|treatment|consultant), fertility clinic
        (doctor|hospital|medical|clinic) appointments, overdose
    """,
)
