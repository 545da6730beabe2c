// A leaf whose one row has the target 5 answers 5.2, when its sibling weighs 1e15.
// Intent unclear: the high side's sums are the node's less the low side's.
import java.io.StringReader;
import weka.classifiers.trees.REPTree;
import weka.core.Instances;

class Reproducer {
  public static void main(String[] args) throws Exception {
    var data = new Instances(new StringReader("""
        @relation table
        @attribute x numeric
        @attribute y numeric
        @data
        1,1,{1000000000000000.25}
        2,5,{1.3}
        """));
    data.setClassIndex(1);
    var model = new REPTree();
    model.setOptions("-P -M 0 -V 0".split(" "));
    model.buildClassifier(data);
    double got = model.classifyInstance(data.lastInstance());
    System.out.println("expected 5, got " + got);
    System.exit(Math.abs(got - 5) < 1e-6 ? 0 : 1);
  }
}
