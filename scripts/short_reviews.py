"""A small task for `measure_optimize.py`: should a shop answer a review with thanks or sorry?

The reviews are model-written and model-labelled. Each line has one of each kind. The first 16 lines
are the development set, on which the benchmark's settings were chosen. It runs on the others.
"""

_PAIRS = """
The soup was delicious. | The soup was cold and bland.
Friendly staff and a lovely room. | Rude staff and a dirty room.
I would happily come back. | I will never come back.
It works perfectly. | It broke on the first day.
Worth every penny. | A waste of money.
My children loved it. | My children were bored.
The battery lasts for days. | The battery dies in an hour.
A wonderful little book. | A dull, clumsy book.
The view took my breath away. | We looked out on the bins.
Quick delivery and careful packing. | It came late and crushed.
The plot kept me up all night. | I gave up after two chapters.
These boots are so comfortable. | These boots gave me blisters.
Our guide was funny and kind. | Our guide ignored every question.
The app is a joy to use. | The app crashes all the time.
Best coffee in town. | The coffee tasted burnt.
I have already ordered another. | I have already sent it back.
The bread was fresh and warm. | The fish smelled off.
A beautiful film with a great cast. | Two hours that I will never get back.
The mattress cured my back pain. | The pillows were lumpy and stained.
Setting it up was a breeze. | The instructions make no sense.
The sound is rich and clear. | The speaker buzzes horribly.
Our waiter could not have been nicer. | We waited an hour for a menu.
The garden is a peaceful delight. | The noise kept us awake all night.
It fits as if it were made for me. | It shrank in the first wash.
They fixed my bike in ten minutes. | They made the leak even worse.
An excellent course for beginners. | The teacher was never prepared.
The pizza was the best I have had. | The pizza was greasy and raw inside.
Sturdy, light and well made. | Cheap plastic that snaps at a touch.
I laughed from start to finish. | Not a single joke landed.
The beach was spotless. | The pool was green and slimy.
This knife cuts like a dream. | The blade went blunt within a week.
Support solved my problem at once. | Nobody ever answers the phone.
A bargain at twice the price. | Overpriced and underwhelming.
The photos come out stunning. | Every picture is blurry.
My cat adores this bed. | My dog will not touch this food.
The train was clean and on time. | The flight was cancelled without a word.
A gripping and moving story. | The ending is lazy and absurd.
The dentist put me at ease. | The haircut was a disaster.
It has run for years without a fault. | This is the third one to fail.
The colours are gorgeous. | The paint peeled straight off.
Generous portions, full of flavour. | Tiny portions and no taste at all.
I recommend it to all my friends. | Stay well away from this place.
The tent kept us dry in a storm. | The roof leaked on our beds.
Every song is a gem. | The singer was painfully out of tune.
The museum exceeded my hopes. | The exhibition was a big letdown.
My skin feels soft and smooth. | This cream gave me a rash.
The game is huge fun. | The game is tedious and full of bugs.
Fast, quiet and reliable. | Slow, loud and unreliable.
The cake was heavenly. | The cake was dry and stale.
They treated us like family. | The manager shouted at us.
A perfect gift for my mother. | I was ashamed to give it as a gift.
The screen is bright and sharp. | The screen flickers and hurts my eyes.
We had a fantastic weekend. | It ruined our holiday.
The seats were roomy and soft. | The seats were cramped and sticky.
It cleans the floor brilliantly. | It just pushes the dirt around.
The tea smells wonderful. | The wine was like vinegar.
Five stars, no question. | One star is too many.
The movers were careful and quick. | The movers smashed our table.
I learned so much from it. | It is riddled with errors.
The coat is warm and stylish. | The seams came apart in a day.
Breakfast was a real treat. | There was a hair in my salad.
The keyboard is a pleasure to type on. | Half of the keys stick.
A charming hotel in a great spot. | There were bugs in the bathroom.
My plants have never looked healthier. | Not one of the seeds came up.
The actors were superb. | The acting was wooden.
It saves me an hour every day. | It deleted all my work.
The driver was polite and helpful. | The driver was reckless and rude.
I could not be happier. | I regret buying it.
The steak was tender and juicy. | The steak was as tough as leather.
The signal is strong in every room. | The connection drops every minute.
A clever, elegant design. | Ugly and awkward to hold.
The gym is bright and well equipped. | Most of the machines are out of order.
Their prices are honest and fair. | They cheated us with hidden fees.
The flowers lasted three weeks. | The roses arrived dead.
The concert was magical. | The show was a shambles.
I sleep so much better now. | It gave me a terrible headache.
"""
_FOR_DEVELOPMENT = 16


def examples(development: bool) -> list[dict[str, str]]:
    lines = _PAIRS.strip().splitlines()
    return [
        {"review": review, "reply": reply}
        for line in (lines[:_FOR_DEVELOPMENT] if development else lines[_FOR_DEVELOPMENT:])
        for review, reply in zip(line.split(" | "), ("thanks", "sorry"), strict=True)
    ]
