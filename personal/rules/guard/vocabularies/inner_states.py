"""Ways to say how somebody feels. Liking or disliking a thing is a preference, and is not among them."""

from personal.rules.guard.codes import Code
from personal.rules.guard.vocabulary import Vocabulary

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
