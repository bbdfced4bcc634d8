"""Words that carry no subject, by language, without accents. The keys are Snowball's names."""

_WORDS = {
    "english": """a about after all also am an and any are as at be because been before being between both but
        by can could d did do does doing during each for from had has have having he her here hers him his
        how i if in into is it its just ll m me more most my no nor not of on or other our ours out over re s
        she should so some such t than that the their them then there these they this those through to too
        up us ve very was we were what when where which while who whom whose why will with would you your""",
    "german": """aber alle als am an auch auf aus bei bin bis da damit dann das dass dem den denn der deren des
        dessen die dies diese diesem diesen dieser dieses doch du durch ein eine einem einen einer eines er
        es fur gibt hat hatte haben ich ihr ihre im in ist kann konnen man mein meine mit muss nach nicht
        noch nur ob oder ohne sein seine sich sie sind so soweit sowie uber um und unter vom von vor wann war
        warum was welche welchem welchen welcher welches wenn wer werden wie wir wird wo wurde zu zum zur""",
    "russian": """а без бы был была были было быть в вам вас во вот все всех вы где да для до его ее ему если
        есть еще же за зачем здесь и из или им их к как какая какие какой когда которая которые который кто
        ли между меня мне можно мы на над нас не него нет них но ну о об он она они оно от по под после
        почему при про с сколько со так также такое там то того только том тот ты у уже чем через что чтобы
        эта эти это этого этом этот я""",
    "french": """au aux avec c ce ces cette comme comment d dans de des du elle elles en est et ete etre il ils
        j je l la le les leur lui mais n ne nous ont ou par pas plus pour pourquoi qu quand que quel quelle
        quelles quels qui quoi sa se ses son sont sur un une vous y""",
    "spanish": """al como con cual cuales cuando de del donde el ella ellos en entre es esta estan este esto fue
        ha han hay la las le lo los mas muy no o para pero por porque que quien se ser si sin sobre son su
        sus tambien un una uno y ya""",
    "portuguese": """ao aos as com como da das de do dos e ela ele eles em entre essa esse esta este foi isso
        mais mas na nao nas no nos o onde os ou para pela pelo por qual quando que quem sao se sem ser seu
        sua tambem tem um uma""",
    "italian": """al alla anche che chi ci come con cosa da dal dei del della delle di dove e gli ha hanno il in
        l la le lo ma nel nella non o per perche piu quale quando questa questo se si sono su sul tra un una
        uno""",
    "dutch": """aan als bij dan dat de deze die dit door een en er hebben heeft het hij hoe ik in is kan maar met
        naar niet of om ook op over te tot uit van voor waar waarom wanneer wat welke werd wie wordt worden
        zij zijn""",
}

STOP_WORDS = {language: frozenset(words.split()) for language, words in _WORDS.items()}
