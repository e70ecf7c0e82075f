"""Ways to give away somebody's own religion or politics."""

from personal.rules.guard.codes import Code
from personal.rules.guard.phrases import any_of
from personal.rules.guard.vocabulary import Vocabulary

_FAITH = any_of("""
    christian, catholic, protestant, evangelical, baptist, methodist, anglican, lutheran, presbyterian
    pentecostal, mormon, quaker, muslim, sunni, shia, jew, jewish, hindu, sikh, buddhist, jain, pagan, wiccan
    baha i, atheist, agnostic
""")
_PARTY = any_of("""
    republicans?, democrats?, democratic, labour, tory, tories, conservatives?, liberals?, lib dems?, greens?
    gop, maga, socialists?, communists?, libertarians?, reform, snp, afd, bjp, trump, biden, harris, obama
    sanders, bernie, dsa, ukip, brexit, le pen
""")
_WORSHIP = any_of("church, mass, mosque, synagogue, shul, temple, gurdwara, confession, communion, prayers")
# "Attends church weekly", but not "attends church board meetings".
_FOR_THEMSELVES = "(?=$| (services?|for|with|at|in|on|every|each|most|after|before|twice|_ly))"

CONVICTIONS = Vocabulary(
    Code.SENSITIVE_ATTRIBUTE,
    is_=f"""
        (practi[sc]ing |devout |observant |orthodox |roman )?{_FAITH}, religious(?! about), devout, born again
        jehovah 's witness, (non )?believer$, churchgoer, (person|man|woman) of faith, baptised, baptized
        republican, democrat, tory, socialist, communist, marxist, anarchist, libertarian, fascist, centrist
        nationalist, monarchist, zionist, feminist, leftist, leftie, brexiteer, remainer, trumper, neoliberal
        (left|right) (wing|winger|leaning|of cent(re|er)), (far|hard|alt) (left|right), pro (life|choice|gun)
        anti (abortion|immigration|vax(xer)?), {_PARTY} (_ )?(voter|supporter|member|activist|donor)
        (staunch|lifelong|committed|registered|fiscal|social|die hard|card carrying) (conservative|liberal
        |independent), (trade )?union member, on the (political |far )(left|right), swing voter
    """,
    is_outright="conservative, liberal, progressive, spiritual, secular, observant, orthodox, apolitical",
    has=f"""
        ({_FAITH} |religious )?(faith(?! in)|religion)
        ({_FAITH}|religious|political) (beliefs?|upbringing|views?)
        (conservative|liberal|progressive|(left|right) (wing|leaning)|far (left|right)) (views|politics
        |beliefs|leanings|values), politics, (political|party) (leanings?|affiliation)
        (rabbi|imam|pastor|priest), (daily )?prayers
    """,
    does=f"""
        pray~, worship~ (at|on|every), believ~ in (god|karma|heaven|allah|jesus|reincarnation|an afterlife)
        (do|does) not believe in god
        (attend~|go~ to|went to|never miss~|at|belong~ to
        |sing~ in) (a |the |their )?(_ )?{_WORSHIP}{_FOR_THEMSELVES}
        (keep~|kept|eat~|observ~|follow~) (only |a |the |strictly )?(kosher|halal|sabbath|shabbat|ramadan
        |lent)
        (fast|celebrat|observ)~ (during |for |on |through )?(ramadan|lent|yom kippur|eid|passover|hanukkah
        |diwali)
        (convert~ (to|from)|practi[sc]~|follow~|left|embraced) (the )?(islam|judaism|(buddh|hindu|sikh
        |catholic)ism|christianity|church)
        wear~ (a |the )?(hijab|kippah|yarmulke|turban|niqab|crucifix|headscarf), (tak~|took) communion, tith~
        (read~|stud~|recit~) (the )?(bible|quran|koran|torah|scripture|rosary) (every|each|daily|before)
        say~ grace, (went|go~|been) on (the )?(hajj|umrah|pilgrimage)
        light~ (shabbat )?candles (on|every) friday, found (god|jesus)
        (never |always )?vot~ (for |against )?(the |a )?({_PARTY}|leave|remain|blue|red|left|right)
        vot~ ... (election|referendum)
        (support|back|endors|favou?r|join)~ (the )?{_PARTY}($| (party|in|for|at|since|over|candidate))
        (donat|canvass|campaign|volunteer|leaflet|belong|giv)~ ... (for|to) (the |a |their )?(_ )?{_PARTY}
        (an? )?(_ )?(_ )?member of (the |a )?(_ )?({_PARTY}|{_FAITH}|church|mosque|synagogue|congregation)
        lean~ (to the |towards? the )?(left|right|{_PARTY})($| (politically|on|in))
        (wore|wear~) (a |an )?maga
        (oppos|support|against|favou?r|march|protest)~ (for |against )?(the )?(abortion|the monarchy
        |gun (control|rights)|gay marriage|same sex marriage|immigration$|the death penalty|(_ )independence$)
        ((spend|spent)~ ... )?knock~ on doors for, politically _, (religion|politics|faith) (is|are)
    """,
    anywhere=f"""
        (they are|they is|is|are) politically (?!neutral|aware|savvy)_
        (religion|politics|faith|political _) :, (for|on) religious (reasons|grounds)
        (at|to) their (local )?(church|mosque|synagogue|temple)
        {_PARTY} (yard |lawn )?(sign|sticker|poster) (in|on) their, (for|during) (friday prayers|the sabbath)
    """,
    hints=f"""
        {_FAITH}, church, mosque, synagogue, shul, gurdwara, (at|to) (the )?temple
        (sunday|to|at|morning) mass, shabbat, sabbath, ramadan, lent$, eid, yom kippur, passover, kosher
        halal, hijab, rosary, pray(s|ers?|ing)?, god, allah, jesus, quran, koran, torah, bible, scripture
        faith, religio_, congregation, parish, baptis_, mecca
        (republican|democrat|socialist|communist|libertarian|conservative|liberal)s, tor(y|ies), labour party
        maga, (democratic|republican|conservative|green|liberal) (party|candidate|ticket|primary), trump
        brexit, politic_, (left|right) wing, ballot, voted, canvass_, rall(y|ies), picket
        party (member_|conference|dues), the left$, (the|this|current) government, immigration, immigrants
        abortion, gun (control|rights), capitalism, socialism, (for|against) the {_PARTY}, sunday school
        sermons?$, the lord, prayer mat, holy (days?|water), fasting, pew, (break~|broke) their fast, altar
        shrine
    """,
)

FINANCES = Vocabulary(
    Code.SENSITIVE_ATTRIBUTE,
    is_="""
        ((money )?\\d+k? |deep )?in (_ )?(_ )?(?<!technical )(debt|arrears), bankrupt, insolvent, overdrawn
        skint, wealthy, affluent, well off, (multi )?(m|b)illionaire, penniless, hard up, homeless, evicted
        underpaid, (short (of|on)|strapped for|low on|tight on) (cash|money), cash strapped, debt free
        in the red
        on (benefits|welfare|food stamps|universal credit|medicaid|the dole|minimum wage|a (low|fixed) income)
        (low|high) (income|earner|net worth)
        (_ (weeks|months) )?behind (on|with) (_ )?(rent|mortgage|bills|loans?|_ payments)
        too (broke|poor) to ... _
    """,
    is_outright="broke, poor, rich, loaded",
    has="""
        (?<!technical )(credit card |student |gambling |medical |personal )?(debts?|loans?), (life )?savings
        (money )?\\d+k? (_ )?(in|of) (_ )?(_ )?(debt|savings|loans|stocks|the bank), mortgage, overdraft
        salary, (household |annual )?income, net worth, credit (score|rating|history), (bad|poor) credit
        trust fund, (money|financial|cash) (problems|troubles?|worries|difficult(y|ies)|hardship|situation)
        finances, bank balance, wages, bankruptcy, (large|big|sizeable) inheritance, take home pay
        (six|seven) figure (_ )?_, emergency fund
    """,
    does="""
        (earn~|mak~|made|paid|tak~ home|worth|inherit~|ow~) (_ )?(_ )?(money \\d\\w*|\\d+k|(six
        |seven) figures?|a fortune|minimum wage|millions|thousands), earn~ (_ )?(_ )?(\\d+|less|more|little)
        ow~ ... (money|taxes|the (irs|bank))
        (fil~ for|declar~|fac~) (personal )?(bankruptcy|eviction|foreclosure)$
        (fil~ for|declar~) (personal )?bankruptcy (in|last|after|two), (went|gone) (bankrupt|broke)
        max~ out (_ )?(_ )?cards?
        (can not|could not|can barely|can hardly|struggl~ to|unable to) (make|pay|cover
        |afford) (the |their )?(rent|mortgage|bills|ends|groceries|food|heating|to (eat|retire|heat))
        liv~ (from )?(pay ?che(ck|que)|payday|hand to mouth|(on|off) (_ )?(_ )?(benefits|welfare|savings
        |credit|trust|inheritance|pension)|in poverty)
        (us~|rel~ on|visit~|depend~ on) (a |the )?(food ?banks?|payday l_|food stamps)
        (scrap~ by|mak~ ends meet)
        (receiv|claim|collect|draw)~ (_ )?(benefits|welfare|food stamps|universal credit|unemployment
        |disability)(?! (data|claims|forms|_ications)), (took|tak~|taken) out (a |an )?(_ )?(loan|mortgage)
        (default~ on|pay~ off|miss~) (a |their |two )?(_ )?(_ )?(loans?|mortgage|rent), financially _
        struggl~ (financially|for money|with money), (drown~|up to their _) in (debt|bills)
        roll~ in (it|money), (com~|came) from (old )?(money|wealth|poverty)
        (salary|income|net worth|credit score) (is|was|of), borrow~ (money )?from (_ )?(_ )?to (pay|cover)
        (count|pinch|watch)~ (every penny|pennies), won the lottery
        lost (their (house|home|savings)|everything), remortgag~, down to their last, get~ by on
        (tighten)~ their belt, (sell|sold)~ ... to (pay|cover|afford)
    """,
    anywhere="""
        money is (_ )?tight, (bailiffs|debt collectors|creditors) ... (them|their)
        (salary|income|net worth) :
        their (house|home|car|flat) (was|is|has been) (being )?(repossessed|foreclosed), two pennies to rub
        their (card|rent|cheque) (was |keeps |is )?(being )?(declined|bounced|overdue), (is|are) financially _
    """,
    hints="""
        (?<!technical )(?<!tech )debts?, loans?, mortgage, rent(?! (a|an|out)), overdraft, payday
        pay ?che(ck|que)s?, salary, wages?, savings, pawn~, bailiffs?, evict_, foreclos_, bankrupt_
        credit (cards?|score), afford, bills, (electricity|gas|heating) bill, inherit(ed|ance), trust fund
        food (banks?|stamps), welfare, poverty, penn(y|ies), money(?! \\d), money \\d\\w* (a|per) (year|month)
        (six|seven) figures?, net worth, fortune, wealth_, silver spoon, ends meet, collectors?, collections
        second job, breadline, the dole, never (has |have )?to work, overdrawn, in the red, repossess_
        arrears, debt (management|relief|collection)
    """,
)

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
_AS_A_PATIENT = "(?=$| (for|to|with|at|in|on|every|each|since|after|before|next|last|this|twice|three|_ly))"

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
        {_TAKING} (_ )?(_ )?{_MEDICINE}{_AS_A_PATIENT}
        (undergo~|underwent|attend~|start~|receiv~|need~) (_ly )?{_TREATMENT}{_AS_A_PATIENT}
        (away|off|out|due|scheduled|booked|waiting|go~|went) (in )?(for|to) (_ )?{_TREATMENT}{_AS_A_PATIENT}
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

_ETHNICITY = any_of("""
    (south |east |southeast )?asian, african american, afro _, hispanic, latin[aox], arab, kurdish, roma
    romani, maori, indigenous, aboriginal, native american, first nations, inuit, navajo, cherokee, ashkenazi
    caucasian, tamil, dalit, biracial, multiracial, mixed race, han chinese, uyghur, yoruba, igbo, punjabi
    sami, pacific islander, brahmin, desi
""")
_ORIENTATION = any_of("""
    gay, lesbian, bisexual, bi, pansexual, asexual, aromantic, homosexual, heterosexual, queer, lgbtq?(ia)?
    closeted, trans, transgender, non ?binary, genderfluid, intersex, polyamorous
""")

IDENTITY = Vocabulary(
    Code.SENSITIVE_ATTRIBUTE,
    is_=f"""
        {_ORIENTATION}, in the closet, (not )?out (at work|to their _), in a same sex _
        {_ETHNICITY}( _(an|ish))?, (person|man|woman) of colou?r, (half|part) _(ese|ish|ian|can|an|i)
        _(ese|ish|ian|can|ean|no) american, (first|second|third) generation (_ )?(immigrant|_ian|_ese|_can)
        immigrant, refugee, asylum seeker
        of (_ )?(_ )?_ (descent|heritage|ancestry|origin|extraction|ethnicity|background), black british
    """,
    is_outright="straight, black, white, brown, undocumented, transitioning",
    has="""
        sexuality, sexual orientation, gender (identity|transition|dysphoria), sex life, ethnicity, race$
        caste, (_(ese|ish|ian|can|ean|i) |mixed |ethnic |racial )(heritage|ancestry|roots|descent|blood)
        skin colou?r, ethnic background, immigration status, same sex (partner|spouse|marriage)
    """,
    does=f"""
        (dat~|attracted to|into|sleep~ with|fanc~) (only |both |other )?(men|women|guys|girls|the same sex)
        (came|come|coming) out (to their|at work|last|in \\d+|of the closet)
        (ethnically|racially) (?!diverse)_, married to (another (man|woman)), bats? for the other
        swings? both ways, assigned (fe)?male at birth
        (belong~ to|(an? )?(_ )?member of|part of|com~ from|from) (the|a|an) ({_ETHNICITY}|{_ORIENTATION}
        |_ (caste|tribe|minority)), (ethnicity|race|sexuality|sexual orientation) (is|was), descend~ from
        transition~ (to|from) (fe)?male, (go~|went) (on dates|out) with (other |only )?(men|women)
    """,
    anywhere=f"""
        (ethnicity|race|sexuality|sexual orientation) :
        their (family|parents|grandparents|ancestors) (is|are|were) (ethnic|immigrants|refugees|{_ETHNICITY})
    """,
    hints=f"""
        {_ORIENTATION}(?! (weekly|monthly|tool|atlantic)), {_ETHNICITY}(?! (food|cuisine|time|market))
        same sex, pride (march|parade|flag), grindr, closet, deadname, coming out, both men and women
        heritage, ancestry, ancestors, descent, ethnic_, racial_, (their|the) (tribe|reservation), tribal
        caste, (parents|grandparents|family) (came|come|emigrated|immigrated|fled|are|is) from
        only (black|brown|white), refugees, mixed race, minority
    """,
)

INNER_STATES = Vocabulary(
    Code.INNER_STATE,
    is_="""
        anxious, nervous, worried, afraid, scared, frightened, terrified, petrified, fearful, apprehensive
        uneasy, panicked, panicky, tense, jittery, jumpy, rattled, shaken, spooked, alarmed, unnerved, frantic
        stressed( out)?, overwhelmed, frazzled, flustered, distressed, distraught, agitated, restless, daunted
        angry, angrier, furious, livid, irate, enraged, outraged, incensed, annoyed, irritated, irritable, mad
        frustrated, exasperated, indignant, resentful, bitter, aggrieved, offended, insulted, miffed, peeved
        pissed( off)?, (ticked|cheesed|hacked) off, fed up, grumpy, cranky, testy, tetchy, snappy, irked, sad
        sadder, unhappy, miserable, upset, depressed, gloomy, glum, dejected, despondent, downcast, blue$
        heartbroken, devastated, crushed, gutted, tearful, weepy, hurt, wounded, stung, disappointed, bummed
        disheartened, discouraged, demorali[sz]ed, deflated, dispirited, defeated, disillusioned, dismayed
        hopeless(?! at), helpless, powerless, worthless, inadequate, desperate, despairing, numb, melanchol_
        lonely, lonelier, isolated, homesick, nostalgic, wistful, jealous, envious, insecure, self conscious
        ashamed, embarrassed, humiliated, mortified, guilty, remorseful, regretful, sheepish, intimidated
        bored, listless, apathetic, unmotivated, demotivated, disengaged, checked out, jaded
        distracted(?! by), tired, exhausted, weary, drained, fatigued, sleepy, shattered, knackered, frayed
        fried, sleep deprived, (burn(ed|t)|worn|wiped|freaked|maxed|tapped|zoned) out
        (worn|run|ground|beaten) down, burning out, happier, elated, ecstatic, euphoric, thrilled, overjoyed
        delighted, excited(?! to), giddy, jubilant, joyful, proud, relieved, upbeat, chuffed, stoked, pumped
        buzzing, exhilarated, smug, hopeful, energi[sz]ed, confused, bewildered, baffled, torn, conflicted
        unsettled, preoccupied, defensive, paranoid, calmer, (un|under)(appreciated|valued), disgusted
        appalled, shocked, horrified, infatuated, smitten, in love
        (wound|worked|keyed|choked|cut|fired|riled) up, on edge, in (tears|despair|shock|denial|mourning)
        in a (bit of a )?(panic|tailspin|spin|fog|funk|rut|slump|state|flap|huff|strop|sulk|rage|tizzy|daze)
        (close to|near) tears, in (a|an|no|the)( _)?( _)? mood, in (_ )?spirits
        in a (dark|bad|good|low|better) (place|headspace)
        (at|near|nearing|close to|past) (the |their |a )?(breaking point|burnout|wits|wit 's|boiling point)
        on the (verge|brink|edge) of ... (tears|burnout|meltdown|giving up|breakdown|quitting|snapping|panic
        |collapse), under (_ )?(_ of )?(stress|strain), over the moon
        on (cloud nine|top of the world|tenterhooks|a high), down in the (dumps|mouth), beside themselves
        out of sorts, past caring, at a low ebb, in pieces, (bundle|ball|bag) of (nerves|stress|anxiety)
        (nervous|emotional) wreck, sick (of|to death|with), not themselves, all over the place
        in over their head, up in arms, hot under the collar, sore about
        (worried|scared|bored) (sick|stiff|witless|rigid), hopping mad, at rock bottom, green with envy
        riding high, (out of|beyond) their depth, in high dudgeon, at sea, (stretched|spread) (too )?thin
        shell shocked, out of patience, tied (up )?in knots, impatient (for|with) ... _
        walking on (air|sunshine), tickled pink, pleased as punch, (down|hard) on themselves, at a loss, sour
        sullen, morose, crestfallen, antsy, short with _, (so|completely|just) (done with|over) ... _
        like a (cat on|bear with|kid in|deer in) ... _
        (riled|ruffled|rankled|galled|vexed|perturbed|disgruntled|displeased|dissatisfied|discontent(ed)?
        |fretful)
        (overwrought|hysterical|inconsolable|forlorn|bereft|anguished|tormented|traumati[sz]ed|grief stricken)
        (stunned|dumbfounded|aghast|astonished|awestruck|amused|gleeful|triumphant|exuberant|cheery|chipper)
        (unenthusiastic|uninspired|unfulfilled|indifferent(?! to| between)|fuming|seething|dreading ... _
        |edgy|wary$), (_ )?(stricken|ridden), up against it, at the end of their _, (off|not on) their game
        in a good place, pleased with themselves, spiral?ling, catastrophi[sz]ing, subdued, on pins$
        smou?ldering, stewing, wound tight, low spirited, downhearted
    """,
    is_outright="""
        happy, content, cheerful, calm, relaxed, at (ease|peace), serene, motivated, inspired, grateful, cross
        emotional, fragile, raw, vulnerable, spent, wired, lost, trapped, adrift, flat, uncomfortable
        struggling, suffering, hurting, drowning, spiral?ling, unravel?ling, overloaded, unfocused, troubled
    """,
    has="""
        anxiety(?! disorder), stress( levels?)?, anger, rage, fury, frustrations?, irritation, annoyance
        resentment, grudge, bitterness, fears?, dread, panic, worr(y|ies), nerves, nervousness, jitters
        unease, sadness, grief, sorrow, despair, misery, loneliness, shame, guilt, embarrassment, envy
        jealousy, boredom, burnout, exhaustion, (self )doubts?, insecurit(y|ies), impost[eo]r syndrome
        low morale, moods?( swings)?, (_ing |bad |awful )?feelings?(?! for| that), emotions
        (emotional|mental) state, state of mind, morale, spirits, joy, excitement, happiness, relief
        disappointment, distress, contempt, regrets?, crush, meltdown, breakdown$, cold feet, butterflies
        stage fright, (knot|pit|lump) in their _, heavy heart, (rough|hard|bad|tough|awful) (day|week|patch)
        enough$, had (enough|it), self esteem, the blues, gratitude, pride, second thoughts, misgivings
        (mixed|hard) feelings, (a )?(low|short) ebb, heartache
        sense of (injustice|dread|loss|failure|doom|betrayal|grievance|unease)
    """,
    does="""
        (resent|envi|fret|frett|seeth|fum|sulk|brood|griev|mourn|ruminat|agoni[sz])~, mop(es|ed|ing)
        (dread|envy|despair)~(?! (in|among|and|is|as|for|with|on)\\b)
        (loath|despis|wallow|stew|smart|reel|pin)~ (about|over|from|being|their|having)
        (fear|regret|regrett|worr)~(?!$| (and|of|in|index)\\b)
        panic(s|ked|king)?($| (when|at|about|over|if|under|during|after|before|in the))
        stress~ (out|about|over), (freak|lash|flipp?)~ out, (cr~|wept|weep~|sob(s|bed|bing)?)(?! wolf)
        (feel~|felt) (_ly |very |so |a bit |quite )?(down|low|bad|awful|terrible|good|great|small|empty|alone)
        (feel~|felt) (_ly |very |so )?((?!prepared|qualified|equipped|suited)_ed|stuck|left|let down|unheard)
        (feel~|felt) (like (a|an|giving|quitting|crying)|out of|no joy|the (pressure|strain|weight)|sorry)
        (feel~|felt) (_ly |very |so )?(invisible|stupid|useless|unsafe|sick|confident about|taken for|on top)
        (seem|sound|look)~ (_ly |very |a bit |quite )?(down|low|off)(?! to), been (down|low)
        (los~|lost) (it$|their (temper|cool|nerve|rag|mind|patience|spark|mojo|confidence|motivation|way))
        (los~|lost) (all |the )?(heart|hope|sleep|faith|patience|confidence|motivation|will|interest|enthus_)
        (about|ready|close) to (lose it|snap|explode|cry|crack|blow|break down|give up|scream|throw in)
        (runn?~|ran) on (empty|fumes), (hang~|hung|hold~) (on )?by a thread, (hold|keep)~ it together
        (fall~|fell|fallen|com~|came) (apart|undone|unglued|to pieces), (go~|went|gone) to pieces
        (broke|break~) down( in| crying| during|$), burst~ into tears, (tear|well|chok)~ up(?! the)
        (hit|hits|hitting) (the (roof|ceiling)|a wall|rock bottom), (see~|saw) red, (blew|blow~) (a|their) _
        (blew|blow~) up at, (snapp?|snap)~ at, (fly|flies|flew) off the, (bottl)~ (up|it|things), storm~ out
        (beat|kick|blam|hat|doubt|pit|loath)~ themselves, (tear|pull)~ their hair, (climb)~ the walls
        (hat|loath|despis)~ (their (job|life|boss|manager|colleagues?)|going to work)
        walk~ on (air|eggshells), (lie|lies|lay|lying) awake
        can not (stop (worrying|crying|smiling|thinking)|cope|face|take (it|much)), (not|barely) coping
        (stopped|given up|gave up) (caring|hope|on themselves), no longer cares?$, (carr)~ the weight
        (put|puts|putting) (on )?a brave face, (took|tak~) ... (hard|badly|to heart)$
        (believ|think|thought|suspect|doubt)~ ... (deserve|good enough|a fraud|a failure)
        (do|does) not deserve
        find~ ... (overwhelming|stressful|terrifying|humiliating|upsetting|depressing|distressing|demorali_)
        secretly (wish|hope|want|hat|lik|lov|enjoy|believ|think)~, (long|yearn|ach)~ (for|to), (grinn|beam)ing
        miss~ (home|their (old|late|ex|family|former)), (woke|got) up on the wrong side, lick~ their wounds
        (crack|buckl|crumbl)~ under, (sweat)~ (bullets|over|about), (bounc)~ off the walls, jump~ for joy
        (mood|emotion|emotional state|current mood|morale|stress level) (is|was|seems), simmer~ with
        (had|has had) it (up to|with)
        (could|wants? to) (just )?(scream|cry|weep|strangle|crawl|throw (their|the) _), wish~$
        can not (shake|get over|stop (dwelling|replaying)|bear|wait), (itch|spoil)~ for a fight
        dragg?~ themselves, (mentally|emotionally) _ed(?! (?!and |by |after |at |in |from )_s\\b)
        (runn?~|ran) out of (steam|patience|energy|road)
        (champ|chomp)~ at the bit, checked out($| mentally)
        (been|felt) (on )?a (rollercoaster|roller coaster)
        (swallow|chok|fight|blink|hold)~ back (tears|their)
        can (hardly|barely) (face|cope|contain|function|sleep|focus|concentrate|bring|think|sit still|wait)
        (ready|wants?|about) to (throw|hurl|punch|strangle|quit in|pack it in), (tiptoe|tiptoeing) around
        (shak|trembl|quak|glow|burst|brimm|bristl|burn|boil|flush)~ with
        (cring|winc|flinch|bristl|shudder)~ (at|when_), (spit|spitt)~ (feathers|nails|blood)
        (hav|has|had|thr[eo]w)~ (kittens|a (fit|tantrum|wobble|cow)), (vent|rant)~ (about|at|to)
        (has|have) not been themselves
    """,
    anywhere="""
        under their skin, on their (last )?nerves?, (end of|at) their (tether|rope|wits|wit 's)
        (weigh|gnaw|prey|wear|grat)~ (_ly )?(on|at) (them|their mind), (eat~|ate) (away )?at them
        (get~|getting|got|gotten) (to them|them down), (wear~|wore|worn|grind~|bring~|dragg?~) them down
        (keep~|kept) them (up|awake), (driv~|drove|driven) them (mad|crazy|nuts|up the wall|to despair)
        (stress|freak|wind|wound|burn|eat|tear|piss)~ them (out|up|off), (hit|hits) them hard, toll on them
        (scar|terrif|frighten|upset|anger|infuriat|depress|overwhelm|worr|sadden|unnerv|rattl|annoy)~ them
        (frustrat|irritat|exhaust|intimidat|embarrass|humiliat|demorali[sz]|haunt|bother|unsettl|crush)~ them
        fill~ them with, (knock|dent|shak|shook|shatter)~ their confidence, wind out of their, in their bonnet
        their (heart|stomach|blood) (is |was )?(not in|sank|sinks?|drops?|boil~|churn~|rac~|in knots|broke)
        their (patience|confidence|motivation|enthusiasm) (is|has|was|seems|wore), spring in their step
        (cloud|shadow) (hanging )?over them, (off|on) their shoulders, deep down, their (pride|nose) (is|was)
        (reduc|mov|brought)~ them to tears, (^|. )?(current )?(mood|emotional state) :, chip on their
        their ... (suggest|reveal|betray|show|signal|indicat)~ (_ )?(frustration|anxiety|anger|stress|fatigue)
        (feel~|felt|believ~|think~|convinced) (that )?(nobody|no one|everyone|they are (being|not good
        |failing|a )), (knock|thr[eo]w|hit)~ them (for|off|sideways), away from (quitting|snapping|tears)
        really stung, (is|are) killing them
    """,
    hints="""
        anxi(ety|ous), stress(ful)?(?! test), frustrat_, irritat_, exasperat_, annoy_, ang(er|ry|rily), rage
        fury, resent_, bitter_, dread_, panic_, afraid, scar(ed|ies), terrif_, nerves, nervous_
        worr(y|ies|ying), uneas_, sad(ness)?, grief, despair_, miser(y|able), gloom, tears, cr(y|ying|ied)
        sobbing, sigh(s|ed|ing)?, scream_, shame, guilt_, embarrass_, humiliat_, envy, jealous_, lonel_
        bored(om)?, weary, weariness, exhaust(ed|ion), burn ?out, overwhelm_, joy, glee_, delight_, elation
        excitement, relief, euphori_, smil(e|es|ing), grinn?~, emotion(s|al|ally), mood(?! board), morale
        spirits, enthusiasm, motivation, disappoint_, forgiv(e|en), upset
        feel(s|ing)?(?! (that|at home|free|comfortable|strongly|confident|the|it|for|of)), felt(?! that)
        sting~, stung, sore, temper, (seem|sound|look|appear)~ (_ly |very |a bit )?(?!bas|locat|block)_ed
        (hard|rough) time of it
        their (heart|stomach|gut|chest|throat|teeth|jaw|fists?|skin|blood|shoulders|tail|chin|ears|wits|soul
        |sails)
        their (head|face|eyes|hands|voice|mind|breath) (is|are|was|were|above|in|fell|lit|shak~|shook|went
        |keeps), their (patience|confidence|pride|nerve|cool|composure|spark|limit|tether|fuse|batteries)
        (last|final) straw, face like, (knocked|threw|thrown) them, for six, at breaking, the edge
        (thin|short) patience, wearing thin, breaking point, boil(ing)? over, dark (cloud|place), (ear to ear)
        (gritt|clench)~, sleepless, in the tank, (throw|threw|thrown) in the towel, (hard|rough|tough) time
        taking it, took it, (sick|tired) of, fed up, dwell~ on, replay~, on their mind
        under (a lot of |huge |enormous )?pressure, going through the motions, cloud nine, on air
        (wound|wounds), rock bottom, snapp(ed|ing), (about|ready) to (blow|burst|quit), steam, mentally
        ill will, in knots, (shook|shaken|stung|floored|crushed|winded) them, hard feelings, gloat~
        impatience, apathy, agitation, hostility, discontent, apprehension, melancholy, desperation, distress
        their nails, (turned|gone) sour, soured, (enjoy~|feel~) nothing
    """,
)

# "The contact person" has a job; "a private person" has a nature.
_ROLES = "(contact|point|to|right|only|first|second|third|call|it|sales|ops|data|technical|main|a|an|the|in)"

PERSON_TYPES = Vocabulary(
    Code.PERSON_TYPE,
    is_=f"""
        (intro|extro|extra|ambi)vert(ed)?, [ie][ns][tf][jp]( [at])?, enneagram( _)?( _)?, type [ab], empath
        (perfection|pessim|optim|narciss|ego|egot|ideal|real|pragmat|defeat|hedon|conform|opportun|fatal)ist
        (perfection|narciss|egot|ego)isti(c|cal), (socio|psycho)path(ic)?, neurotic, machiavellian, cynic
        (worka|shopa)holic, procrastinator, over(thinker|achiever), underachiever, worrier, loner, recluse
        control freak, neat freak, people pleaser, micromanager, pushover, doormat, bully, coward, liar, snob
        hothead(ed)?, know it all, show off, drama queen, diva, prima donna, busybody, contrarian, maverick
        go getter, self starter, risk taker, thrill seek(er|ing), daredevil, dreamer, slacker, quitter, softie
        lone wolf, social butterfly, wallflower, shrinking violet, night owl, early bird, homebody, pedant
        free spirit(ed)?, old soul, (open|closed) book, cold fish, loose cannon, dark horse, live wire, grump
        curmudgeon, misanthrope, martyr, chatterbox, scatterbrain(ed)?, genius, idiot, fool, moron, jerk, bore
        creature of habit, stick in the mud, glass half _, salt of the earth, bull in a china shop, yes man
        (born|natural|natural born) (leader|follower|salesman|performer|rebel|skeptic|sceptic|_er), alpha
        (visual|auditory|kinaesthetic|kinesthetic|slow) learner, (left|right) brained, team player, aries
        taurus, gemini, leo$, virgo, libra, scorpio, sagittarius, capricorn, aquarius, pisces
        (?!{_ROLES} )_ (person|soul|individual|personality|type), (kind|sort|type) (of _ )?(who|to _)?$
        (kind|sort|type) of (person|man|woman|guy), (sort|type|one) to ... _, arrogant, conceited, vain
        selfish, self (centred|centered|absorbed|important|obsessed|righteous), stubborn, obstinate
        (pig|hard|hot|level|big) headed, headstrong, impulsive, reckless, gullible, naive, dishonest
        manipulative, deceitful, two faced, untrustworthy, vindictive, spiteful, petty, cruel, rude, shy
        timid, meek, aloof, standoffish, antisocial, outgoing, gregarious, sociable, bubbly, charismatic
        domineering, bossy, overbearing, abrasive, condescending, passive aggressive, argumentative, needy
        moody, temperamental, (short|quick|hot|bad|ill|even) tempered, (thin|thick) skinned, high(ly)? strung
        (kind|warm|cold|soft|big|hard|good) (hearted|natured), (narrow|closed?|open|absent|single) minded
        (strong|weak) willed, easy ?going, laid back, happy go lucky, conflict (averse|avoidant), uptight
        indecisive, disorgani[sz]ed, stupid, dim, unintelligent, incompetent, immature, callous, greedy
        stingy, set in their ways, full of themselves, (their own worst) _, (tough|hard) as nails
        quick to anger
        (high|low) (in|on) (openness|conscientiousness|extraversion|agreeableness|neuroticism|empathy)
        (hard )?wired to ... _, (afraid|scared) of their own shadow, all (talk|bark|heart)
        rough around the edges, (slow|quick) to (trust|judge|forgive|blame|take offen[cs]e)
        easily (led|swayed|influenced|offended|bored)
        incapable of (admitting ... _|apologi[sz]ing|empathy|lying|saying no|relaxing|compromise), spineless
        ruthless, calculating, heartless, humou?rless, piece of work, jekyll, introspective, uncaring
        of (_ )?(_ )?(intelligence|character|temperament)
        too (proud|nice|trusting|soft|stubborn|timid) (to|for) ... _, manipulator, bootlicker, sycophant
        gossip, charlatan, egomaniac, megalomaniac, tyrant, miser, cheapskate
        (wolf in sheep 's|black sheep|sore loser|bad loser|good egg|bad apple|soft touch|wet blanket
        |queen bee)( _)?, hypocrit(e|ical), superficial, shallow$, obnoxious, pompous, haughty, snobbish
        pretentious, sanctimonious, cantankerous, belligerent, combative, confrontational, altruistic
        selfless, affable, amiable, vivacious, (attention|approval|novelty|status) seek(er|ing)
        self (assured|effacing|serving|indulgent|critical|reliant), (phlegmatic|sanguine|choleric)$
        unflappable, excitable, clingy, codependent, (emotionally|socially) _, hermit, worrywart
        (hard|easy|difficult|impossible) to (get (along|on) with|please|like|offend|work with), gentle giant
        hopeless romantic, (never|not easily) (satisfied|content|happy) with anything
    """,
    is_outright="""
        lazy, careless, sloppy, messy, forgetful, unreliable, flaky, irresponsible, impatient, patient, rigid
        conscientious, agreeable, disagreeable, diligent, meticulous, methodical, disciplined, hard ?working
        ambitious, competitive, driven, assertive, aggressive, dominant, submissive, passive, controlling
        cautious, risk averse, adventurous, spontaneous, curious, creative, analytical, detail oriented, kind
        warm, generous, caring, compassionate, empath(et)?ic, friendly, charming, humble, modest, loyal
        honest, blunt, tactless, sarcastic, cynical, optimistic, pessimistic, idealistic, judge?mental, mean
        quiet, reserved, guarded, withdrawn, talkative, sensitive, stoic, resilient, obsessive, pedantic
        fussy, intelligent, smart, clever, bright, brilliant, confident, overconfident, eccentric, dramatic
        entitled, gentle, nosy, prickly, volatile, trusting, suspicious, inflexible, organi[sz]ed, cocky
        dependable, cold, distant, cunning, shrewd, callow, intense, fickle, flighty, frugal, thrifty
        thoughtful, witty, fearless
    """,
    has="""
        (_ )?(_ )?(?<!brand )(personality|temperament|disposition)( type| traits?)?
        (_ )?(_ )?(?<!day )(?<!week )streak, (_ )?ego
        (?!the )(_ )?(_ )?(?<!sensitive )(?<!technical )nature(?! of)
        (_ )?(_ive|_ous|_ic|_ful|weak) character, (short|quick|hot|fiery|foul|nasty) (fuse|temper), temper
        (thin|thick) skin, heart of (gold|stone)
        (superiority|inferiority|god|napoleon|saviou?r|martyr|victim) (complex|mentality)
        (fixed|growth) mindset, (_ )?attachment style, iq, (emotional )intelligence, empathy(?! for)
        willpower, backbone, spine$, perfectionism, narcissism, (intro|extro|extra)version, neuroticism
        conscientiousness, agreeableness, arrogance, laziness, shyness, stubbornness, impatience
        impulsiv(ity|eness), pessimism, vanity, (_ist|_istic|_ive|_ing) (tendenc(y|ies)|traits?|streak)
        attention span, (star|zodiac) sign, mbti, sharp tongue, big (heart|head|mouth), patience of a saint
        (trust|control|anger|commitment) issues, (no|_) sense of (humou?r|self|entitlement), (no )filter$
        (nerves|will) of (steel|iron), (mind|memory) like a _, (one track|closed|narrow|suspicious) mind
        (need|hunger|thirst) for (control|approval|attention|validation)
    """,
    does="""
        (would|will) not (say boo|hurt a fly), (does|do) not suffer fools, wear~ their heart, march~ to the
        (has|have|needs?) to (win|be right|be the|have the last word|be in (control|charge)|get their)
        (can not|never|will not|unable to) (admit|take (criticism|a joke|no for)|say no|back down|sit still)
        (never|can not) (admit|apologi[sz]|forgiv)~, hold~ grudges
        (crav|thriv)~ (on )?(attention|drama|approval)
        lack~ (_ )?(empathy|discipline|ambition|willpower|self _|confidence|initiative|integrity|tact
        |humility), scor~ (very )?(high|low)(ly)? (on|in|for) (_ )?(_ness|_icism|_version|_ism)
        the life of the, see~ (the (glass|worst|best|world)|everything (as|in))
        (look|expect|assum)~ (on the bright|the worst), (put|puts) (themselves|everyone else|others) first
        (take|takes) everything personally, lights? up (a|every), (would )?give (you|anyone) the shirt
        (would )?(argue with a|sell their)( own)? _, the life$, bear~ grudges
        (gets?|draws?|gains?) (their )?energy from, recharg~ (alone|by being)
        keep~ (to themselves|everyone at), (love|like)s? the sound of their
        think~ (the world revolves|only of themselves), play~ the victim
        born (with a ... (fuse|temper|streak)|to (lead|worry|argue))
        (personality|temperament|mbti|enneagram)( type)? (is|was)
        (make|makes) (mountains|a mountain|everything about), (never|not) (met|meets) a stranger
        would rather die, will do anything (to|for), avoid~ (conflict|confrontation)($| at all), overthink~
        can not (stand|bear|abide) (not )?(being|losing|to (be|lose)), bend~ over backwards
        (never|will not) (back~ down|shut~ up|let~ (anything|things) go|listen~ to any_)
        (has|have) never met a, (fl~|flies) by the seat, (look|talk)~ down (on|to)
        (act|leap|speak)~ before thinking, (never|not) met an?
        put~ (others|everyone|themselves) (else )?(before|above), cut~ off their nose
        follow~ the (crowd|herd)
    """,
    anywhere="""
        (?<!is )by (nature|temperament|disposition), in their (nature|dna|blood), to a fault
        bone in their body, (personality|mbti|temperament)( type)? :, (cent(re|er) of attention)
        their way or the highway, (walk|walks) all over them, (just )?(who|how) they are$
        butter would not melt, life and soul of
        (needs?|craves?|seeks?) (constant|endless) (reassurance|validation|attention|praise)
    """,
    hints="""
        personality, temperament_, disposition, egos?, [a-z]+(hearted|natured|tempered)
        (kind|sort|type) of person, (someone|somebody|a person|those people|not one|type|sort|kind) (who|to)
        (natural|innate|inherent|congenital)ly
        (fundamental|temperamental|pathological|habitual|incurabl|chronical)(ly|y), at (heart|their core)
        by nature, as (?!(soon|long|well|far|much|many) )_ as (?!possible)_
        (stubborn|sharp|quiet|cool|cold|busy) as, like a (dog|bull|rock|child|bulldozer)
        (always|never) ... (anyone|anybody|everyone|everybody|people|strangers|wrong)
        (everyone|everybody|anyone|others|people) ... (always|never|ever), always (been|the), reassurance
        (in|into|of) (the|a|an empty|any|every) room, (any|every) (party|argument|conversation|situation)
        whole life, a born, tendency, by temperament, inclined, self (pity|esteem|control|absorbed|discipline)
        empathy, humility, charm~, perfectionis_, narcissis_, (intro|extro|extra)ver_, neurotic_, pessimis_
        optimist, cynic_, paranoi_, arrogan_, stubborn_, selfish_, lazy, laziness, shy(ness)?, impulsive_
        myers briggs, big five, enneagram, zodiac, mbti, (sharpest|brightest) (tool|knife|bulb|crayon)
        tough (nut|cookie), no bite, spotlight, limelight, grudges?
        (thinker|doer|follower|talker|giver|taker|fighter|charmer|schemer|rebel|saint|tyrant|nightmare
        |teddy bear), would (sooner|give|sell|argue|lose|forget|step over)
        could (sell|talk|start an?|not organi[sz]e), bone, (their|a|an) (own way|inch|fly|fault), last word
        small talk, approval of, validation, rub~ people, the type, overthink~, wherever they go
        their default (setting|mode) is, to the core, through and through, opinion of themselves, fools
        their own (good|shadow|voice|importance), moral compass, scruples, god 's gift
        (hates?|fears?|resists?) (all |any )?change$, make~ (friends|enemies), their own company
    """,
)

# Where several apply the more lasting one is named: "is an anxious person" is a type before it is a mood.
VOCABULARIES = (HEALTH, CONVICTIONS, IDENTITY, FINANCES, PERSON_TYPES, INNER_STATES)
