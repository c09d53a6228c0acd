# gnuplot -c plot.gp DATA SVG
set terminal svg size 760,620 font 'sans-serif,12' background 'white' noenhanced
set output ARG2
set datafile separator tab
set xlabel 'How many times faster topk is'
set logscale x
set xrange [0.2:100]
set yrange [:] reverse
set offsets 0, 0, 0.6, 0.6
set autoscale yfix
set xtics ('0.2x' 0.2, '0.5x' 0.5, '1x' 1, '2x' 2, '5x' 5, '10x' 10, '20x' 20, '50x' 50, '100x' 100) nomirror
set ytics nomirror scale 0
set border 3
set grid xtics linecolor '#dddddd' linetype 1
set key tmargin center vertical maxrows 2 samplen 2
set style fill solid noborder
# A peer that has no such operation has NaN, and gets no bar.
ran(peer) = strcol(peer + 1) ne 'NaN'
end(peer) = ran(peer) ? column(peer + 1) : 1
label(peer) = ran(peer) ? sprintf(end(peer) < 9.95 ? '%.1f' : '%.0f', end(peer)) : ''
array peers = ['topn', 'DataSketches', 'DuckDB', 'an exact GROUP BY']
array colours = ['#e69f00', '#0072b2', '#009e73', '#999999']
top(row, peer) = row - 0.44 + (peer - 1) * 0.22
plot for [peer = 1:4] ARG1 using (1):0:(1):(end(peer)):(top($0, peer)):(top($0, peer + 1)) \
       with boxxyerror lc rgb colours[peer] title 'than '.peers[peer], \
     for [peer = 1:4] '' using (end(peer) > 1 ? end(peer) : 1):(top($0, peer + 0.5)):(label(peer)) \
       with labels left offset 0.4,0 font ',9' notitle, \
     '' using (1):0:ytic(1) with dots notitle
