"""Ways to give away somebody's own finances. Any currency sign has become the word "money" by now."""

from personal.rules.guard.codes import Code
from personal.rules.guard.vocabulary import Vocabulary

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
